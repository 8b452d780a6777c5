# Ruby's training input: enrols pupils, grades them, and renders and parses their reports.
srand 1
Mark = Struct.new(:subject, :score)
SUBJECTS = %i[algebra biology chemistry drama english french].freeze

class Pupil
  include Comparable
  attr_reader :name, :marks

  def initialize(name)
    @name = name
    @marks = Array.new(8) { Mark.new(SUBJECTS.sample, rand(100)) }
  end

  def mean = marks.sum(&:score).fdiv(marks.size)
  def <=>(other) = [mean, name] <=> [other.mean, other.name]
  def to_s = "#{name.capitalize.ljust(10)}| #{marks.map { |m| "#{m.subject}=#{m.score}" }.join(', ')}"

  def check
    raise ArgumentError, "#{name} failed" if mean < 35
  end
end

8.times do
  pupils = (1..2500).map { |i| Pupil.new("#{('a'..'z').to_a.sample(5).join}#{i}") }
  failed = pupils.count do |pupil|
    pupil.check
  rescue ArgumentError => e
    e.message.end_with?('failed')
  end
  totals = Hash.new(0)
  pupils.sort.first(1500).map(&:to_s).each do |line|
    line.split('|').last.scan(/(\w+)=(\d+)/) { |subject, score| totals[subject.to_sym] += score.to_i }
  end
  bands = pupils.group_by { |pupil| pupil.mean.round / 10 }.transform_values(&:size)
  puts format('%d %p %p', failed, totals.max_by { |_, sum| sum }, bands.sort)
end
