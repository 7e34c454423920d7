package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"andon/internal/proc"
)

// firefox drives a tab of headless Firefox, which has WebDriver BiDi in place of Chromium's protocol.
type firefox struct {
	*bidiSession
	// tab is the id of the tab's browsing context.
	tab string
}

// openFirefox is like [server.openBrowser]. Only the helpers that are built on [driver] work in Firefox.
func (s *server) openFirefox(t *testing.T) *browser {
	t.Helper()
	path := requireProgram(t, "install it, for example with `apt-get install firefox-esr`", "firefox-esr", "firefox")
	takeBrowserSlot(t)
	b := &browser{t: t, url: s.url()}

	session := must(dialBiDi(startFirefox(t, path), func(event json.RawMessage) {
		if problem := must(consoleErrorIn(event))(t); problem != "" && !b.isAllowedError(problem) {
			t.Errorf("the console says: %s", problem)
		}
	}))(t)
	t.Cleanup(session.close)
	noError(t, session.call("session.new", object{"capabilities": object{}}, nil))
	noError(t, session.call("script.addPreloadScript", object{"functionDeclaration": logViolationsJS}, nil))
	var tab struct{ Context string }
	noError(t, session.call("browsingContext.create", object{"type": "tab"}, &tab))
	events := object{"events": []string{"log.entryAdded", "network.responseStarted"}, "contexts": []string{tab.Context}}
	noError(t, session.call("session.subscribe", events, nil))
	viewport := object{"context": tab.Context, "viewport": object{"width": 1400, "height": 900}}
	noError(t, session.call("browsingContext.setViewport", viewport, nil))

	b.driver = &firefox{bidiSession: session, tab: tab.Context}
	b.signIn(s.loginLink)
	return b
}

// logViolationsJS logs what the CSP has blocked, which Firefox shows in its console but does not report over BiDi.
const logViolationsJS = `() => addEventListener("securitypolicyviolation",
	(event) => console.error("the CSP blocked", event.violatedDirective, event.blockedURI))`

// consoleErrorIn returns the error in a log entry or a response, or "" if it has none.
// A response counts because Chromium's console has those that failed.
func consoleErrorIn(event json.RawMessage) (string, error) {
	var params struct {
		Level, Text string
		Response    struct {
			URL    string
			Status int
		}
	}
	err := json.Unmarshal(event, &params)
	switch {
	case params.Level == "error":
		return params.Text, err
	case params.Response.Status >= http.StatusBadRequest:
		return fmt.Sprint(params.Response.URL, " answered ", params.Response.Status), err
	default:
		return "", err
	}
}

// firefoxPreferences turns off the background requests that remote control leaves on. Any that a later Firefox adds
// go to a proxy that refuses them, and that it never uses for a loopback address.
const firefoxPreferences = `
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", %[1]q);
user_pref("network.proxy.http_port", %[2]s);
user_pref("network.proxy.ssl", %[1]q);
user_pref("network.proxy.ssl_port", %[2]s);
user_pref("network.proxy.failover_direct", false);
user_pref("network.proxy.allow_bypass", false);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("services.settings.server", "data:,#remote-settings-dummy/v1");
user_pref("extensions.systemAddon.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("dom.push.connection.enabled", false);
`

// startFirefox runs Firefox with a new profile until the test ends, and returns the address of its BiDi server.
func startFirefox(t *testing.T, program string) string {
	t.Helper()
	proxy := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(proxy.Close)
	host, port, err := net.SplitHostPort(proxy.Listener.Addr().String())
	noError(t, err)
	profile := t.TempDir()
	noError(t, os.WriteFile(filepath.Join(profile, "user.js"), fmt.Appendf(nil, firefoxPreferences, host, port), 0o600))

	// Firefox's other processes must have ended too before the profile can be removed.
	home := "HOME=" + profile
	t.Cleanup(func() { noError(t, proc.EndMarked(context.Background(), home, 0)) })
	startDaemon(t, "env", "-i", home, "PATH="+os.Getenv("PATH"), "MOZ_CRASHREPORTER_DISABLE=1",
		"MOZ_REMOTE_SETTINGS_DEVTOOLS=1", // Without this, Firefox ignores services.settings.server.
		program, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port", "0", "--remote-allow-origins", bidiOrigin)

	var server struct {
		Host string `json:"ws_host"`
		Port int    `json:"ws_port"`
	}
	eventually(t, "Firefox listens", func() bool {
		written, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		return err == nil && json.Unmarshal(written, &server) == nil
	})
	return fmt.Sprintf("ws://%s:%d/session", server.Host, server.Port)
}

// navigate returns once the new page has replaced the old one. To wait for it to load would fail for a page that
// leaves by itself, as the sign-in page does.
func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "none"}, nil)
}

func (f *firefox) evaluate(expression string) (string, error) {
	var evaluated struct {
		Result           struct{ Value string }
		ExceptionDetails struct{ Text string }
	}
	params := object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": false}
	if err := f.call("script.evaluate", params, &evaluated); err != nil {
		return "", err
	}
	if thrown := evaluated.ExceptionDetails.Text; thrown != "" {
		return "", errors.New(thrown)
	}
	return evaluated.Result.Value, nil
}

func (f *firefox) clickAt(x, y float64) error {
	return f.perform("pointer",
		object{"type": "pointerMove", "x": x, "y": y},
		object{"type": "pointerDown", "button": 0},
		object{"type": "pointerUp", "button": 0})
}

// webDriverEnter is the character that stands for the Enter key in WebDriver.
const webDriverEnter = "\ue006"

func (f *firefox) typeKeys(keys string) error {
	var actions []object
	for key := range strings.SplitSeq(strings.ReplaceAll(keys, "\r", webDriverEnter), "") {
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	return f.perform("key", actions...)
}

// perform has the "pointer" or the "key" device carry out some actions.
func (f *firefox) perform(device string, actions ...object) error {
	sources := []object{{"type": device, "id": device, "actions": actions}}
	return f.call("input.performActions", object{"context": f.tab, "actions": sources}, nil)
}
