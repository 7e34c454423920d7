package store

import (
	"testing"
	"time"

	"andon/internal/stream"
)

func TestTheWriterLooksOnlyForANextEventThatIsQuickToFind(t *testing.T) {
	for name, c := range map[string]struct {
		filter stream.Filter
		ahead  int
	}{
		"one stream":   {stream.Filter{Streams: []string{"orders"}}, 1},
		"every stream": {stream.Filter{Streams: []string{"*"}}, 0},
		"open kinds":   {stream.Filter{Streams: []string{"orders"}, Kinds: []string{"p*"}}, 0},
		"many pairs":   {stream.Filter{Streams: []string{"orders", "a", "b"}, Kinds: []string{"paid", "c", "d"}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBoard(t)
			ctx := t.Context()
			settings := stream.DefaultSettings()
			settings.Filter = c.filter
			settings.URL = "http://127.0.0.1/hook"
			sub := must(b.Subscriptions.Create(ctx, "ada", "billing", settings, stream.StartNow))(t)
			ids := must(b.Events.Append(ctx, "ada", "orders", []stream.Draft{{Kind: "paid"}, {Kind: "paid"}}))(t)

			first := must(b.Subscriptions.Next(ctx, sub.ID))(t)
			accepted := stream.NewCall(first, stream.Reply{Code: 200}, nil, time.Now(), time.Now())
			ahead := must(b.Subscriptions.Record(ctx, first, accepted))(t)
			if len(ahead.Events) != c.ahead {
				t.Errorf("the writer read %d events, want %d", len(ahead.Events), c.ahead)
			}
			next := must(b.Subscriptions.Next(ctx, sub.ID))(t)
			if len(next.Events) != 1 || next.Events[0].ID != ids[1] {
				t.Errorf("the next batch is %+v", next.Events)
			}
		})
	}
}
