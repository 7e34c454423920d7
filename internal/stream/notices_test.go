package stream

import (
	"testing"

	"andon/internal/fault"
)

// notify applies a request to the subscription, which it creates the first time.
func (sub *testSub) notify(r NoticeRequest) error {
	err := sub.try(Notify(r, "notify", "whsec_first", "marker"))
	if err == nil {
		sub.ID = 1
	}
	return err
}

func boardWithMailServer(t *testing.T) *testSub {
	return &testSub{t: t, now: epoch, log: LogState{Head: 100, HasMailServer: true}}
}

func TestTheAddressDecidesTheFormatOfNotices(t *testing.T) {
	for address, want := range map[string]Format{
		"https://ntfy.sh/topic":                               FormatNtfy,
		"https://NTFY.example.test:8443/topic/?auth=x":        FormatNtfy,
		"https://example.test/ntfy/topic":                     FormatNtfy,
		"https://ntfy.sh/topic?tpl=yes&m={{.text}}":           FormatSlack,
		"https://discord.com/api/webhooks/1/token":            FormatDiscord,
		"https://ptb.discordapp.com/api/v10/webhooks/1/t?x=1": FormatDiscord,
		"https://discord.com/api/webhooks/1/token/slack":      FormatSlack,
		"https://notdiscord.com/api/webhooks/1/token":         FormatSlack,
		"https://hooks.slack.com/services/a/b/c":              FormatSlack,
		"http://127.0.0.1/hook":                               FormatSlack,
		"MAILTO:ops@example.test":                             FormatText,
		"mailto:ops%2Bandon@example.test":                     FormatText,
		"ops@example.test":                                    FormatText,
	} {
		sub := boardWithMailServer(t)
		err := sub.notify(NoticeRequest{URL: " " + address + "\r\n"})
		if err != nil || sub.Format != want || !sub.SelectsNotices() || !sub.SelectsAllClears() {
			t.Errorf("%s gives %+v and %v", address, sub.Settings, err)
		}
		if found, _ := (NoticeRequest{URL: address}).Find([]Subscription{sub.Subscription}); found.ID == 0 {
			t.Errorf("%s is not found again", address)
		}
	}
}

func TestAnotherSpellingOfAnAddressGetsNoSecondSubscription(t *testing.T) {
	for _, c := range []struct {
		first, second string
		same          bool
	}{
		{"ops+a@example.test", "mailto:Ops%2Ba@Example.test", true},
		{"https://ntfy.sh/topic", "https://ntfy.sh/topic/", true},
		{"https://ntfy.sh/topic", "https://ntfy.sh/Topic", false},
		{"http://127.0.0.1/hook", "http://127.0.0.1/hook/", false},
	} {
		sub := boardWithMailServer(t)
		err := sub.notify(NoticeRequest{URL: c.first})
		found, _ := NoticeRequest{URL: c.second}.Find([]Subscription{sub.Subscription})
		if err != nil || (found.ID != 0) != c.same {
			t.Errorf("%+v finds %q, with %v", c, found.Name, err)
		}
	}
}

func TestABadAddressForNoticesIsRefusedWithItsCause(t *testing.T) {
	const oneAddress = "one mail address"
	for _, c := range []struct {
		request NoticeRequest
		want    string
	}{
		{NoticeRequest{URL: " "}, "must not be empty"},
		{NoticeRequest{URL: "https://ntfy.sh"}, "ntfy topic"},
		{NoticeRequest{URL: "https://ntfy.sh/two.words"}, "ntfy topic"},
		{NoticeRequest{URL: "mailto:"}, oneAddress},
		{NoticeRequest{URL: "mailto:a@example.test,b@example.test"}, oneAddress},
		{NoticeRequest{URL: "mailto:a@example.test?bcc=b"}, oneAddress},
		{NoticeRequest{URL: "mailto:a@example.test%0D%0ABcc:b@example.test"}, oneAddress},
		{NoticeRequest{URL: "mailto:Ada <a@example.test>"}, oneAddress},
		{NoticeRequest{URL: "mailto:a@example.test", Format: "JSON"}, "must be text"},
		{NoticeRequest{URL: "mailto:a@example.test", Format: FormatSlack}, "must be text"},
		{NoticeRequest{URL: "mailto:a@example.test", Headers: map[string]string{"Bcc": "b"}}, "only to a webhook"},
	} {
		wantError(t, boardWithMailServer(t).notify(c.request), fault.Invalid, c.want)
	}
}

func TestAProgramGetsAllClearsOnlyIfItAsks(t *testing.T) {
	sub := boardWithMailServer(t)
	for i, step := range []struct {
		format     Format
		allClear   *bool
		wantFormat Format
		want       bool
	}{
		{FormatJSON, nil, FormatJSON, false},
		{FormatJSON, new(true), FormatJSON, true},
		{FormatJSON, nil, FormatJSON, true},
		{"", nil, FormatSlack, true},
		{FormatNtfy, new(false), FormatNtfy, false},
		{"", nil, FormatNtfy, false},
		{FormatText, new(true), FormatText, true},
		{FormatJSON, nil, FormatJSON, false},
	} {
		err := sub.notify(NoticeRequest{URL: "http://127.0.0.1/a", Format: step.format, AllClear: step.allClear})
		if err != nil || sub.Format != step.wantFormat || sub.SelectsAllClears() != step.want || !sub.SelectsNotices() {
			t.Fatalf("step %d gives %+v and %v", i, sub.Settings, err)
		}
	}
}

func TestAskingForAllClearsKeepsWaitingNoticesAndSendsNoHistory(t *testing.T) {
	sub := boardWithMailServer(t)
	for _, request := range []NoticeRequest{{AllClear: new(false)}, {AllClear: new(true)}} {
		request.URL = "http://127.0.0.1/a"
		if err := sub.notify(request); err != nil {
			t.Fatal(err)
		}
		sub.log = LogState{Head: 300, Next: &Event{ID: 200}}
	}
	if sub.Cursor != 199 {
		t.Errorf("the cursor is %d", sub.Cursor)
	}
}

func TestAMailServersRefusalIsChargedToTheEventOnlyIfItIsAboutTheMessage(t *testing.T) {
	for _, c := range []struct {
		step  MailStep
		code  int
		words string
		want  Class
	}{
		{MailMessage, 250, "", ClassSuccess},
		{MailConnection, 535, "5.7.8 bad password", ClassUnavailable},
		{MailSender, 550, "not yours", ClassUnavailable},
		{MailRecipient, 451, "4.7.1 greylisted", ClassUnavailable},
		{MailRecipient, 550, "5.7.1 relaying denied", ClassUnavailable},
		{MailRecipient, 552, "mailbox full", ClassUnavailable},
		{MailRecipient, 550, "5.1.1 no such user", ClassGone},
		{MailRecipient, 550, "no such user", ClassGone},
		{MailData, 554, "no", ClassUnavailable},
		{MailMessage, 410, "later", ClassUnavailable},
		{MailMessage, 530, "sign in first", ClassUnavailable},
		{MailMessage, 550, "5.4.5 daily quota", ClassUnavailable},
		{MailMessage, 552, "5.3.4 too large", ClassFailingEvent},
		{MailMessage, 554, "5.7.1 looks like spam", ClassFailingEvent},
		{MailMessage, 554, "rejected", ClassFailingEvent},
	} {
		b := noticeFor(receiversForPeople["mail"], "")
		b.Sub.Filter = Filter{Streams: []string{System}, Kinds: noticeKinds(true)}
		if got := b.classify(Reply{MailStep: c.step, Code: c.code, Body: []byte(c.words)}); got != c.want {
			t.Errorf("%+v gives %s", c, got)
		}
	}
}

func TestOnlyTheDomainOfAMailAddressIsShown(t *testing.T) {
	for _, address := range []string{"mailto:ada@Example.test", "mailto:ada%40example.test"} {
		shown := Settings{URL: SchemeAndHost(address)}
		if shown.URL != "mailto:…@example.test" || shown.Target() != "mail to example.test" {
			t.Errorf("%s is shown as %s and %s", address, shown.URL, shown.Target())
		}
	}
}
