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
			b, ctx, settings := newBoard(t), t.Context(), stream.DefaultSettings()
			settings.Filter, settings.URL = c.filter, "http://127.0.0.1/hook"
			sub := must(b.Subscriptions.Create(ctx, "ada", "billing", settings, stream.Now))(t)
			ids := must(b.Events.Append(ctx, "ada", "orders", []stream.Draft{{Kind: "paid"}, {Kind: "paid"}}))(t)

			first := must(b.Subscriptions.Next(ctx, sub.ID))(t)
			taken := stream.NewCall(first, stream.Reply{Code: 200}, nil, time.Now(), time.Now())
			if ahead := must(b.Subscriptions.Record(ctx, first, taken))(t); len(ahead.Events) != c.ahead {
				t.Errorf("the writer read %d events, want %d", len(ahead.Events), c.ahead)
			}
			if next := must(b.Subscriptions.Next(ctx, sub.ID))(t); len(next.Events) != 1 || next.Events[0].ID != ids[1] {
				t.Errorf("the next batch is %+v", next.Events)
			}
		})
	}
}
