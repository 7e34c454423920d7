package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// programFromEnv returns the program that a variable names. If it names none, it calls [skipUnlessCI].
func programFromEnv(t *testing.T, variable, name string) string {
	t.Helper()
	program := os.Getenv(variable)
	if program == "" {
		skipUnlessCI(t, fmt.Sprintf("this test needs %s: set %s to its program, as .ci/run does", name, variable))
	}
	return program
}

// unusedAddress returns a host and a port on 127.0.0.1 at which nothing listens.
func unusedAddress(t *testing.T) string {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return listener.Addr().String()
}

// tryHTTP makes a request to a program that a test has started. The status is 0 if there is no answer.
func tryHTTP(method, url, body string) (status int, reply string) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return 0, err.Error()
	}
	request.Close = true // The test may restart the program.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body) // A short reply fails the caller's checks.
	return response.StatusCode, string(data)
}

func waitUntilServing(t *testing.T, url string) {
	t.Helper()
	eventually(t, url+" answers", func() bool {
		status, _ := tryHTTP(http.MethodGet, url, "")
		return status == http.StatusOK
	})
}

// ntfy is a real ntfy server on loopback. It keeps its messages through a restart.
type ntfy struct {
	t                        *testing.T
	program, config, address string
	cmd                      *exec.Cmd
}

// ntfyMessage is a message as a phone gets it.
type ntfyMessage struct {
	Title, Message, Click string
	Priority              int
}

// startNtfy starts ntfy until the test ends. The settings are further lines of its server.yml.
func startNtfy(t *testing.T, settings ...string) *ntfy {
	t.Helper()
	dir := t.TempDir()
	n := &ntfy{t: t, program: programFromEnv(t, "ANDON_TEST_NTFY", "ntfy"), address: unusedAddress(t)}
	n.config = filepath.Join(dir, "server.yml")
	settings = append(settings,
		"listen-http: "+n.address,
		"cache-file: "+filepath.Join(dir, "cache.db"),
		"auth-file: "+filepath.Join(dir, "auth.db"),
		"visitor-request-limit-exempt-hosts: 127.0.0.1", // Otherwise the test's polling would use up Andon's rate.
	)
	noError(t, os.WriteFile(n.config, []byte(strings.Join(settings, "\n")), 0o600))
	n.start()
	return n
}

func (n *ntfy) start() {
	n.t.Helper()
	n.cmd = startDaemon(n.t, n.program, "serve", "--config", n.config)
	waitUntilServing(n.t, "http://"+n.address+"/v1/health")
}

func (n *ntfy) stop() {
	n.t.Helper()
	noError(n.t, n.cmd.Process.Kill())
	_ = n.cmd.Wait() // It reports the signal.
}

// topicURL returns the address to give to `andon notify --format ntfy`.
func (n *ntfy) topicURL(topic string) string {
	return "http://" + n.address + "/" + topic
}

// messages returns a topic's messages, oldest first.
func (n *ntfy) messages(topic string) []ntfyMessage {
	n.t.Helper()
	status, reply := tryHTTP(http.MethodGet, n.topicURL(topic)+"/json?poll=1", "")
	if status != http.StatusOK {
		n.t.Fatalf("ntfy answers %d: %s", status, reply)
	}
	var messages []ntfyMessage
	for line := range strings.Lines(reply) {
		var message ntfyMessage
		noError(n.t, json.Unmarshal([]byte(line), &message))
		messages = append(messages, message)
	}
	return messages
}

// waitForMessages returns a topic's messages, once it has at least count of them.
func (n *ntfy) waitForMessages(topic string, count int) (messages []ntfyMessage) {
	n.t.Helper()
	eventually(n.t, fmt.Sprintf("ntfy has %d messages", count), func() bool {
		messages = n.messages(topic)
		return len(messages) >= count
	})
	return messages
}

// asRead drops the invisible characters with which Andon keeps a text from becoming a link.
func asRead(text string) string {
	return strings.ReplaceAll(text, "\u200b", "")
}

// mailpit is a real mail server on loopback, which keeps all that it gets.
type mailpit struct {
	t        *testing.T
	api      string
	smtpPort string
}

// receivedMail is a mail as a reader decodes it.
type receivedMail struct {
	ID, MessageID, Subject, Text, Username string
	To, Cc, Bcc                            []struct{ Address string }
}

// startMailpit starts Mailpit with further flags, until the test ends.
func startMailpit(t *testing.T, flags ...string) *mailpit {
	t.Helper()
	program := programFromEnv(t, "ANDON_TEST_MAILPIT", "Mailpit")
	web, smtp := unusedAddress(t), unusedAddress(t)
	startDaemon(t, program, append(flags, "--listen", web, "--smtp", smtp,
		"--database", filepath.Join(t.TempDir(), "mail.db"), "--enable-chaos",
		"--disable-version-check", "--smtp-disable-rdns", "--block-remote-css-and-fonts")...)
	waitUntilServing(t, "http://"+web+"/readyz")
	eventually(t, "Mailpit takes mail", func() bool {
		conn, err := net.Dial("tcp", smtp)
		return err == nil && conn.Close() == nil
	})
	return &mailpit{t: t, api: "http://" + web + "/api/v1", smtpPort: strings.TrimPrefix(smtp, "127.0.0.1:")}
}

// config returns the section of config.yaml that names this server, with further keys of server.smtp.
func (m *mailpit) config(keys ...string) string {
	keys = append(keys, "host: 127.0.0.1", "port: "+m.smtpPort, "from: Andon <andon@example.test>")
	return "\nserver:\n  smtp:\n    " + strings.Join(keys, "\n    ") + "\n"
}

func (m *mailpit) call(method, path, body string) []byte {
	m.t.Helper()
	status, reply := tryHTTP(method, m.api+path, body)
	if status != http.StatusOK {
		m.t.Fatalf("Mailpit answers %d: %s", status, reply)
	}
	return []byte(reply)
}

// refuseRecipients makes the server answer each recipient with a status, or accept them again if that is 0.
func (m *mailpit) refuseRecipients(status int) {
	m.t.Helper()
	chaos := "{}"
	if status != 0 {
		chaos = fmt.Sprintf(`{"Recipient": {"ErrorCode": %d, "Probability": 100}}`, status)
	}
	m.call(http.MethodPut, "/chaos", chaos)
}

// waitForMails returns the mails, oldest first, once there are at least count of them.
func (m *mailpit) waitForMails(count int) []receivedMail {
	m.t.Helper()
	var list struct{ Messages []receivedMail }
	eventually(m.t, fmt.Sprintf("Mailpit has %d mails", count), func() bool {
		noError(m.t, json.Unmarshal(m.call(http.MethodGet, "/messages", ""), &list))
		return len(list.Messages) >= count
	})
	slices.Reverse(list.Messages)
	for i, mail := range list.Messages {
		noError(m.t, json.Unmarshal(m.call(http.MethodGet, "/message/"+mail.ID, ""), &list.Messages[i]))
	}
	return list.Messages
}
