package demo

// codingCards work in the demo's repository, and land in it.
var codingCards = []demoCard{
	// The reviewer in config.yaml comments on a line of the first attempt, and approves the second.
	{
		title: "Round totals to the cent", assignee: "developer", needsPerson: true, inRepository: true,
		script: `cat > totals.py <<'END'
from decimal import ROUND_HALF_EVEN, Decimal


def total(prices):
    exact = sum(prices, Decimal(0))
    return exact.quantize(Decimal("0.01"), ROUND_HALF_EVEN)
END
if [ "$ANDON_ATTEMPT" -gt 1 ]; then cat > test_totals.py <<'END'
from decimal import Decimal

from totals import total


def test_half_a_cent_goes_to_the_even_one():
    assert total([Decimal("0.10"), Decimal("0.025")]) == Decimal("0.12")
END
fi
andon worker complete --summary "Totals are rounded once, at the end, to the even cent. Old invoices are unchanged."`,
	},

	// These two change the same line. Each waits for the other, so that both start from the same commit,
	// and the second meets its conflict when it lands.
	{
		title: "Raise the price of tea", assignee: "pricer", inRepository: true,
		script: `until [ -e "$(git rev-parse --git-common-dir)/sale-started" ]; do sleep 0.1; done
printf 'tea,3.50\ncake,4.00\n' > prices.csv
echo "Tea now costs 3.50"`,
	},
	{
		title: "Put tea on sale", assignee: "pricer", needsPerson: true, inRepository: true,
		script: `touch "$(git rev-parse --git-common-dir)/sale-started"
until git show main:prices.csv | grep -q 3.50; do sleep 0.1; done
printf 'tea,2.50\ncake,4.00\n' > prices.csv
echo "Tea now costs 2.50"`,
	},
}
