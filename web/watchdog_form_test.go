package web

import (
	"maps"
	"net/url"
	"testing"

	"andon/internal/wire"
	"andon/templates"
)

func watchdogForm(field, value string) string {
	form := url.Values{
		"name": {" Shipping "}, "stream": {"orders"}, "after": {"order/paid"}, "key": {"order"}, "within": {"2d"},
		"expect": {"order/shipped, order/refunded"}, templates.RequestIDField: {"first"},
	}
	maps.Copy(form, url.Values{field: {value}})
	return form.Encode()
}

func TestTheWatchdogFormShowsAnErrorBesideItsFieldAndKeepsTheRest(t *testing.T) {
	f := newFixture(t).signIn()
	for _, c := range []struct{ field, value, errorField, message string }{
		{"name", "two words", "name", "a-z"},
		{"stream", "", "stream", "a-z"},
		{"stream", "board", "after", "never occurs on board"},
		{"after", "<b>", "after", "&lt;b&gt;"},
		{"expect", " , ", "expect", "at least one kind"},
		{"within", "", "within", "must not be empty"},
		{"within", "soon", "within", "is not a duration"},
		{"within", "4000d", "within", "10 years"},
	} {
		f.send("POST /new-watchdog", watchdogForm(c.field, c.value)).
			want(422, `<output id="help-`+c.errorField+`"`, c.message, `value="order"`)
	}
	f.api("GET /watchdogs", "").want(200, `"items":[]`)
}

func TestTheWatchdogFormCreatesOneWatchdogHoweverOftenItIsSent(t *testing.T) {
	f := newFixture(t).signIn()
	for range 2 {
		f.send("POST /new-watchdog", watchdogForm("within", "2d")).want(303)
	}
	f.send("POST /new-watchdog", watchdogForm(templates.RequestIDField, "second")).
		want(409, `<output id="help-name"`, "already a watchdog named shipping")
	list := f.api("GET /watchdogs", "").want(200,
		`"expect":["order/shipped","order/refunded"]`, `"key":"order"`, `"within_ms":172800000`)
	if watchdogs := decode[wire.Page[wire.Watchdog]](list).Items; len(watchdogs) != 1 {
		t.Errorf("the watchdogs are %+v", watchdogs)
	}
}
