<?php
// PHP's training input: stores posts as JSON, and renders and indexes their pages.
mt_srand(1);
const WORDS = ['cloud', 'river & sea', 'stone', 'Lamp', '<b>bold</b>', 'garden', 'winter', 'road'];

final class Post
{
    public function __construct(public int $id, public string $title, public array $tags) {}

    public function slug(): string
    {
        return trim(preg_replace('/[^a-z0-9]+/', '-', strtolower($this->title)), '-');
    }

    public function render(): string
    {
        $tags = implode(', ', array_map(fn ($tag) => ucfirst($tag), $this->tags));
        return sprintf('<a href="/%d/%s">%s</a> %s', $this->id, $this->slug(),
            htmlspecialchars($this->title), $tags);
    }
}

function words(int $count): Generator
{
    for ($i = 0; $i < $count; $i++) {
        yield WORDS[mt_rand(0, count(WORDS) - 1)];
    }
}

for ($round = 0; $round < 9; $round++) {
    $posts = $index = [];
    for ($id = 0; $id < 8000; $id++) {
        $stored = json_encode([$id, implode(' ', [...words(6)]), [...words(3)]]);
        $posts[] = new Post(...json_decode($stored, true));
    }
    usort($posts, fn ($a, $b) => strcmp($a->title, $b->title) ?: $a->id <=> $b->id);
    foreach ($posts as $at => $post) {
        foreach (explode(' ', $post->render()) as $word) {
            $key = substr($word, 0, 4);
            $index[$key] = ($index[$key] ?? 0) + strlen($word) * ($at % 5) / 2;
        }
    }
    ksort($index);
    echo count($index), ' ', array_sum($index), "\n";
}
