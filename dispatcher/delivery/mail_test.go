package delivery

import (
	"cmp"
	"net"
	"net/mail"
	"net/textproto"
	"strings"
	"sync"
	"testing"
	"time"

	"andon/internal/stream"
	"andon/internal/task"
)

// The steps of mailServer that are not commands.
const (
	greeting  = "greeting"
	endOfData = "end of data"
)

// silence in place of an answer makes mailServer say nothing more.
const silence = "silence"

// mailServer is an SMTP server whose answers a test chooses.
type mailServer struct {
	mu sync.Mutex
	// answers holds the answers that each step has yet to give. After those, it succeeds.
	answers  map[string][]string
	steps    []string
	messages []textproto.MIMEHeader
}

// mailServer starts one, and makes it the server of the policy.
func (r *rig) mailServer(username string, answers map[string][]string) *mailServer {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(r.t)
	r.t.Cleanup(func() { listener.Close() })
	server := &mailServer{answers: answers}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go server.serve(textproto.NewConn(conn))
		}
	}()
	policy := *r.policy
	policy.SMTP = task.SMTP{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port,
		Username: username, PasswordEnv: "PATH", // Any variable that is set will do for a password that is never sent.
		From: mail.Address{Address: "andon@example.test"},
	}.WithDefaults()
	r.SetPolicy(&policy)
	return server
}

func (s *mailServer) answer(step string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steps = append(s.steps, step)
	if left := s.answers[step]; len(left) > 0 {
		s.answers[step] = left[1:]
		return left[0]
	}
	usual := map[string]string{
		greeting: "220 hello", "EHLO": "250-hello\r\n250 AUTH PLAIN", "DATA": "354 go on", "QUIT": "221 bye",
	}
	return cmp.Or(usual[step], "250 ok")
}

func (s *mailServer) serve(conn *textproto.Conn) {
	defer conn.Close()
	for step := greeting; ; {
		answer := s.answer(step)
		if answer != silence && conn.PrintfLine("%s", answer) != nil {
			return
		}
		if strings.HasPrefix(answer, "354") {
			header, _ := conn.ReadMIMEHeader()
			_, _ = conn.ReadDotBytes()
			s.mu.Lock()
			s.messages = append(s.messages, header)
			s.mu.Unlock()
			step = endOfData
			continue
		}
		line, err := conn.ReadLine()
		if err != nil {
			return
		}
		step, _, _ = strings.Cut(line, " ")
	}
}

const opsAddress = "mailto:ops@example.test"

func TestARetriedMailKeepsItsIDAndOnlyARefusedOneIsSkipped(t *testing.T) {
	r := newRig(t)
	const spam = "554 5.7.1 spam for ops@example.test"
	server := r.mailServer("", map[string][]string{
		greeting:  {"421 busy", "554 go away", "554 go away", "554 go away"},
		endOfData: {"451 4.3.0 later", "250 ok", spam, spam, spam},
		"QUIT":    {"500 what", "500 what"},
	})
	ids := r.emit(3)
	r.subscribe("billing", opsAddress, skipOnFailure)
	r.await("billing", caughtUp)

	letters := r.deadLetters()
	if len(letters) != 1 || letters[0].Event.ID != ids[1] || letters[0].ErrorSummary != "SMTP 554 for the message" {
		t.Errorf("the dead letters are %+v", letters)
	}
	server.mu.Lock()
	defer server.mu.Unlock()
	id := func(i int) string { return server.messages[i].Get("Message-Id") }
	if len(server.messages) != 6 || id(0) != id(1) || id(1) == id(2) || !strings.HasSuffix(id(0), "@example.test>") {
		t.Errorf("the mails are %v", server.messages)
	}
}

func TestTheTimeoutEndsEveryStepOfAMail(t *testing.T) {
	for _, step := range []string{greeting, "EHLO", "MAIL", "RCPT", "DATA", endOfData} {
		t.Run(step, func(t *testing.T) {
			r := newRig(t)
			r.mailServer("", map[string][]string{step: {silence}})
			r.subscribe("billing", opsAddress, func(s *stream.Settings) { s.Timeout = 300 * time.Millisecond })
			if call := r.testCall("billing"); call.Class != stream.ClassUnavailable || !call.TimedOut {
				t.Errorf("it gives %+v", call)
			}
		})
	}
}

func TestAStrangeMailServerIsUnavailableAndIsNotQuotedToViewers(t *testing.T) {
	for name, answers := range map[string]map[string][]string{
		"not SMTP":          {greeting: {"HUSH"}},
		"no answer to EHLO": {"EHLO": {"HUSH"}, "HELO": {"HUSH"}},
		"the wrong success": {"DATA": {"250 HUSH"}},
		"a huge reply":      {"MAIL": {strings.Repeat("250-HUSH\r\n", 20_000) + "250 ok"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.mailServer("", answers)
			r.subscribe("billing", opsAddress)
			call := r.testCall("billing")
			if call.Class != stream.ClassUnavailable || strings.Contains(call.ErrorSummary, "HUSH") {
				t.Errorf("it gives %+v", call)
			}
		})
	}
}

func TestNoPasswordGoesToAMailServerWithoutTLS(t *testing.T) {
	r := newRig(t)
	server := r.mailServer("andon", nil)
	r.subscribe("billing", opsAddress)
	call := r.testCall("billing")
	server.mu.Lock()
	defer server.mu.Unlock()
	if !strings.Contains(call.ErrorSummary, "offers no STARTTLS") ||
		strings.Join(server.steps, " ") != "greeting EHLO" {
		t.Errorf("it gives %+v after %v", call, server.steps)
	}
}
