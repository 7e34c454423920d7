package demo

// pipeline has steps that share a folder. One of them needs a second attempt, and one fails during the outage.
var pipeline = demoCard{
	title: "Load today's orders", assignee: "shell", needsPerson: true,
	steps: []demoStep{
		{name: "extract", script: `seq 81204 > orders.csv; echo "81,204 rows"`},
		{name: "customers", after: []string{"extract"}, script: `head -n 912 orders.csv > customers.csv
echo "912 customers"`},
		{name: "prices", after: []string{"extract"}, script: `if OUTAGE; then
  echo "KeyError: 'currency' (prices.py, line 48)" >&2; exit 1
fi
sleep 1; cp orders.csv prices.csv; echo "All prices in euros"`},
		{name: "stock", after: []string{"extract"}, script: `if [ "$ANDON_ATTEMPT" = 1 ]; then
  echo "error: the warehouse did not answer" >&2; exit 1
fi
echo "3 items sold out"`},
		{name: "load", after: []string{"customers", "prices", "stock"}, script: `sleep 1
echo "Loaded $(wc -l < prices.csv) rows"`},
		{name: "report", after: []string{"load"}, script: `echo "Orders loaded, and the report is out"`},
	},
}

// demoStep is one of a [demoCard]'s steps. Its script is like the card's.
type demoStep struct {
	name   string
	after  []string
	script string
}
