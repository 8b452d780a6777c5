<?php
// PHP's timed input: parses bank statements, posts them to accounts, and prints the balances.
mt_srand(2);

class Account
{
    private array $entries = [];
    private float $balance = 0;

    public function __construct(public readonly string $name) {}

    public function post(array $entry): void
    {
        if ($this->balance + $entry['amount'] < -5000) {
            throw new RangeException("$this->name is overdrawn");
        }
        $this->balance += $entry['amount'];
        $this->entries[$entry['month']][] = $entry;
    }

    public function summary(): array
    {
        $sums = array_map(fn ($month) => array_sum(array_column($month, 'amount')), $this->entries);
        arsort($sums);
        return ['name' => str_pad(strtoupper($this->name), 12), 'best' => array_key_first($sums),
            'balance' => round($this->balance)];
    }
}

for ($year = 2000; $year < 2016; $year++) {
    $statement = '';
    for ($i = 0; $i < 25000; $i++) {
        $statement .= sprintf("%d-%02d-%02d,client%d,%d\n", $year, mt_rand(1, 12), mt_rand(1, 28),
            mt_rand(1, 700), mt_rand(-900, 1000));
    }
    [$accounts, $refused] = [[], 0];
    foreach (explode("\n", trim($statement)) as $line) {
        preg_match('/^\d+-(\d\d)-(\d\d),(\w+),(-?\d+)$/', $line, $found);
        try {
            ($accounts[$found[3]] ??= new Account($found[3]))
                ->post(['month' => $found[1], 'day' => (int) $found[2], 'amount' => (int) $found[4]]);
        } catch (RangeException $error) {
            $refused += strlen($error->getMessage());
        }
    }
    $summaries = array_map(fn ($account) => $account->summary(), $accounts);
    usort($summaries, fn ($a, $b) => [$b['balance'], $a['name']] <=> [$a['balance'], $b['name']]);
    echo $refused, json_encode(array_slice($summaries, 0, 2)), "\n";
}
