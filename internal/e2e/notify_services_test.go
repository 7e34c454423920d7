package e2e

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/wire"
)

// hostileReason would add a link, a mention or a header to a message that did not escape it.
const hostileReason = "Ünïcode @all https://evil.example/x [here](evil.example) " +
	"=?utf-8?q?=0A?=\r\nBcc: spy@example.test"

func (s *server) waitForNotify(what string, holds func(wire.Subscription) bool) (sub wire.Subscription) {
	s.t.Helper()
	eventually(s.t, "notify "+what, func() bool {
		sub = andonJSON[wire.Subscription](s, "subscription", "show", "notify")
		return holds(sub)
	})
	return sub
}

func hasFailed(sub wire.Subscription) bool { return sub.Attempts > 0 }

func TestNtfyGetsEachNoticeOnceWithItsLinkAlsoAfterAnOutage(t *testing.T) {
	s := startServer(t, fastConfig)
	phone := startNtfy(t)
	wantNotContains(t, s.andon("notify", phone.topicURL("alerts")+"/", "--format", "ntfy"), "whsec_")
	wantContains(t, s.andon("notify", phone.topicURL("alerts")+"/"), "Kept notify", "all-clears as ntfy")
	s.createBlocked("Deploy", hostileReason)
	notice := phone.waitForMessages("alerts", 1)[0]
	wantContains(t, asRead(notice.Message), "Deploy", "Ünïcode @all https://evil.example/x")
	wantNotContains(t, notice.Message, "://", "evil.example", "](")
	if notice.Title != "Andon needs you" || notice.Priority != 4 ||
		!strings.HasPrefix(notice.Click, s.url()+"/attention#") {
		t.Errorf("the notice is %+v", notice)
	}

	s.waitForNotify("has caught up", func(sub wire.Subscription) bool { return sub.Lag == 0 })
	phone.stop()
	s.createBlocked("During the outage", strings.Repeat("😀.", 700))
	s.waitForNotify("has failed", hasFailed)
	phone.start()
	messages := phone.waitForMessages("alerts", 2)
	if len(messages) != 2 || !strings.Contains(messages[1].Message, "During the outage") {
		t.Errorf("the messages are %+v", messages)
	}
}

func TestNtfyWorksBehindASubPathAndWithAToken(t *testing.T) {
	s := startServer(t, fastConfig)
	const token = "tk_madeupmadeupmadeupmadeupmadeu"
	// Nobody knows the password of which this is the hash.
	const hash = "$2a$10$AAAAAAAAAAAAAAAAAAAAAOAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
	phone := startNtfy(t, "auth-default-access: read-only",
		"auth-users: ['andon:"+hash+":admin']", "auth-tokens: ['andon:"+token+"']")
	behind := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: phone.address})
	front := httptest.NewServer(http.StripPrefix("/ntfy", behind))
	defer front.Close()

	wantContains(t, s.andon("notify", front.URL+"/ntfy/private"), "as ntfy")
	s.wantRefused("HTTP 403", "subscription", "test", "notify")
	s.andon("notify", front.URL+"/ntfy/private", "--header", "Authorization: Bearer "+token)
	s.andon("subscription", "test", "notify")
	s.andon("notify", strings.Replace(front.URL, "//", "//:"+token+"@", 1)+"/ntfy/private")
	s.andon("subscription", "test", "notify-2")
	for _, message := range phone.waitForMessages("private", 2) {
		wantContains(t, message.Message, "This is a test")
	}
}

func TestMailWaitsOutATemporaryFailureAndALostMailServer(t *testing.T) {
	s := startServer(t, fastConfig)
	post := startMailpit(t)
	s.wantRefused("add server.smtp to config.yaml", "notify", "mailto:ops@example.test")
	s.writeConfig(fastConfig + post.config())
	s.andon("reload")
	wantNotContains(t, s.andon("notify", "mailto:ops@example.test"), "whsec_")
	wantContains(t, s.andon("notify", "ops@example.test"), "Kept notify", "as mail")

	post.refuseRecipients(451)
	s.createBlocked("Deploy", hostileReason)
	sub := s.waitForNotify("has failed", hasFailed)
	wantContains(t, *sub.LastError, "SMTP 451 for the recipient")
	post.refuseRecipients(0)
	mail := post.waitForMails(1)[0]
	if len(mail.To) != 1 || mail.To[0].Address != "ops@example.test" || len(mail.Cc)+len(mail.Bcc) > 0 {
		t.Errorf("the mail is %+v", mail)
	}
	wantContains(t, asRead(mail.Subject), "[Andon] ", "Deploy", "Ünïcode", "=?utf-8?q?=0A?=")
	wantContains(t, mail.Text, "\n"+s.url()+"/attention#")
	wantNotContains(t, mail.Subject+mail.Text, "https://", "evil.example", "spy@example")

	s.writeConfig(fastConfig)
	s.andon("reload")
	s.waitForNotify("has halted", func(sub wire.Subscription) bool { return sub.HaltReason != nil })
	wantContains(t, s.andon("attention"), "notify is halted", "add server.smtp")
	s.wantRefused("add server.smtp", "subscription", "resume", "notify")
	s.createBlocked("Meanwhile", "no mail server")
	s.writeConfig(fastConfig + post.config())
	s.andon("reload")
	wantContains(t, post.waitForMails(2)[1].Subject, "Meanwhile")
}

// writeLoopbackCertificate writes a certificate for 127.0.0.1 and its key.
func writeLoopbackCertificate(t *testing.T) (certificateFile, keyFile string) {
	t.Helper()
	holder := httptest.NewTLSServer(nil)
	defer holder.Close()
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		noError(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
		return path
	}
	key := must(x509.MarshalPKCS8PrivateKey(holder.TLS.Certificates[0].PrivateKey))(t)
	return write("CERTIFICATE", holder.Certificate().Raw), write("PRIVATE KEY", key)
}

func TestAMailPasswordIsSentOnlyOverVerifiedTLSUnlessConfigSaysOtherwise(t *testing.T) {
	s := startServer(t, fastConfig)
	certificate, key := writeLoopbackCertificate(t)
	withTLS := []string{"--smtp-auth-accept-any", "--smtp-tls-cert", certificate, "--smtp-tls-key", key}
	plain := startMailpit(t, "--smtp-auth-accept-any", "--smtp-auth-allow-insecure")
	startTLS := startMailpit(t, append(withTLS, "--smtp-require-starttls")...)
	implicit := startMailpit(t, append(withTLS, "--smtp-require-tls")...)
	use := func(post *mailpit, keys ...string) {
		s.writeConfig(fastConfig + post.config(append(keys, "username: andon", "password_env: SMTP_PASSWORD")...))
		s.andon("reload")
	}
	restartWith := func(variable string) {
		s.kill()
		s.env = append(s.env, variable)
		s.start()
	}
	wantSignedIn := func(post *mailpit) {
		s.andon("subscription", "test", "notify")
		if mails := post.waitForMails(1); len(mails) != 1 || mails[0].Username != "andon" {
			t.Errorf("the mails are %+v", mails)
		}
	}

	use(plain)
	s.andon("notify", "mailto:ops@example.test")
	s.wantRefused("SMTP_PASSWORD, which server.smtp.password_env names, is not set", "subscription", "test", "notify")
	restartWith("SMTP_PASSWORD=made-up-password")
	s.wantRefused("offers no STARTTLS", "subscription", "test", "notify")
	use(plain, "tls: none")
	wantSignedIn(plain)
	use(startTLS)
	s.wantRefused("certificate", "subscription", "test", "notify")
	restartWith("SSL_CERT_FILE=" + certificate)
	wantSignedIn(startTLS)
	use(implicit, "tls: implicit")
	wantSignedIn(implicit)
}

func TestAnAllClearReachesPeopleButNoProgramThatDidNotAskForIt(t *testing.T) {
	s := startServer(t, fastConfig)
	phone := startNtfy(t)
	pager, tracker := newFakeChat(t), newFakeChat(t)
	s.andon("notify", phone.topicURL("alerts"), "--format", "ntfy")
	wantContains(t, s.andon("notify", pager.URL, "--format", "json"), "no all-clears", "whsec_")
	s.andon("notify", tracker.URL, "--format", "json", "--all-clear")
	s.andon("archive", s.createBlocked("Deploy", "why not"))

	allClear := phone.waitForMessages("alerts", 2)[1]
	if allClear.Title != "Andon: all clear" || allClear.Priority != 2 ||
		!strings.Contains(allClear.Message, "by admin") {
		t.Errorf("the all-clear is %+v", allClear)
	}
	paged, tracked := pager.waitForMessages(s, "notify-2"), tracker.waitForMessages(s, "notify-3")
	if len(paged) != 1 || len(tracked) != 2 {
		t.Errorf("the programs got %q and %q", paged, tracked)
	}
}
