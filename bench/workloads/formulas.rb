# Ruby's timed input: writes formulas, parses them into trees, and evaluates and prints those.
srand 2
Node = Struct.new(:sign, :left, :right) do
  def value(cells)
    return left.is_a?(Symbol) ? cells[left] : left unless sign

    left.value(cells).send(sign, right.value(cells)) % 1009
  end

  def to_s = sign ? "(#{left} #{sign} #{right})" : left.to_s
end

class Parser
  def initialize(text)
    @tokens = text.scan(/\d+|[a-z]+|\S/)
  end

  def sum = chain(%w[+ -]) { chain(%w[*]) { atom } }

  def chain(signs)
    tree = yield
    tree = Node.new(@tokens.shift.to_sym, tree, yield) while signs.include?(@tokens.first)
    tree
  end

  def atom
    case (token = @tokens.shift)
    when '(' then sum.tap { @tokens.shift }
    when /\d/ then Node.new(nil, token.to_i)
    else Node.new(nil, token.to_sym)
    end
  end
end

NAMES = %w[rent wages fuel tax sales].freeze
def formula(depth)
  return rand(2).zero? ? NAMES.sample : rand(500).to_s if depth.zero?

  "(#{Array.new(2 + rand(2)) { formula(rand(depth)) }.join(" #{%w[+ - *].sample} ")})"
end

6.times do |year|
  cells = NAMES.each_with_index.to_h { |name, i| [name.to_sym, year * 31 + i] }
  trees = Array.new(1500) { Parser.new(formula(5)).sum }
  ranked = trees.sort_by { |tree| [tree.value(cells), tree.to_s.size] }
  puts ranked.each_slice(300).map { |slice| slice.sum { |tree| tree.value(cells) } }.inspect
end
