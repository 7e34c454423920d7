package web

import (
	"net/http"

	"andon/internal/input"
	"andon/internal/stream"
	"andon/internal/task"
	"andon/store"
	"andon/templates"
	"andon/web/redact"
)

func (s *server) subscriptionsPage(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	subs, err := s.store.Subscriptions.List(ctx)
	if err != nil {
		return err
	}
	hooks, err := s.store.Hooks.List(ctx)
	if err != nil {
		return err
	}
	watchdogs, err := s.store.Watchdogs.List(ctx)
	if err != nil {
		return err
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Subscriptions(frame, templates.SubscriptionsView{
		Subscriptions: redact.Subscriptions(ctx, subs),
		Hooks:         hooks,
		Watchdogs:     watchdogs,
		ServerURL:     s.host.URL(),
	}))
}

// subscriptionPage shows one subscription. In the query, "after" pages its dead letters,
// and "before" pages its calls, or its cards if it is a trigger. "within" is the period of its chart.
func (s *server) subscriptionPage(w http.ResponseWriter, r *http.Request) error {
	lettersAfter, err := parseField(r.Form, "after", input.WholeNumber[int64])
	if err != nil {
		return err
	}
	before, err := parseField(r.Form, "before", input.WholeNumber[int64])
	if err != nil {
		return err
	}

	ctx := r.Context()
	name := nameParam(r)
	sub, err := s.store.Subscriptions.Get(ctx, name)
	if err != nil {
		return err
	}
	letters, err := s.store.Subscriptions.DeadLetters(ctx, name, lettersAfter, fetchLimit)
	if err != nil {
		return err
	}
	calls, err := s.store.Subscriptions.Calls(ctx, name, before, fetchLimit)
	if err != nil {
		return err
	}
	cards, err := s.store.Triggers.Cards(ctx, sub.Name, before, fetchLimit)
	if err != nil {
		return err
	}
	head, err := s.store.Events.Head(ctx)
	if err != nil {
		return err
	}
	chart, err := s.deliveryChart(r, sub)
	if err != nil {
		return err
	}

	view := templates.SubscriptionView{Status: redact.Subscription(ctx, sub), LastEventID: head, Chart: chart}
	letterKey := func(l stream.DeadLetter) int64 { return l.Event.ID }
	view.Letters, view.MoreLettersURL = cutPage(r, redact.DeadLetters(ctx, letters), "after", letterKey)
	callKey := func(c store.NumberedCall) int64 { return c.N }
	view.Calls, view.OlderCallsURL = cutPage(r, redact.Calls(ctx, calls), "before", callKey)
	view.Cards, view.OlderCardsURL = cutPage(r, cards, "before", func(c task.Card) int64 { return c.Seq })
	if lettersAfter > 0 {
		view.FirstLettersURL = urlWithParam(r, "after", "")
	}
	if before > 0 {
		view.LatestURL = urlWithParam(r, "before", "")
	}
	frame, err := s.pageFrame(w, r)
	if err != nil {
		return err
	}
	return render(w, r, http.StatusOK, templates.Subscription(frame, view))
}

func (s *server) deliveryChart(r *http.Request, sub stream.Status) (templates.DeliveryChart, error) {
	period, err := templates.ParseDeliveryPeriod(r.Form.Get("within"), sub.CreatedAt)
	if err != nil {
		return templates.DeliveryChart{}, err
	}
	history, err := s.store.Subscriptions.History(r.Context(), sub, period.BarWidth, period.Bars)
	return templates.DeliveryChart{Period: period, DeliveryHistory: history}, err
}
