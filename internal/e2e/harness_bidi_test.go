package e2e

import (
	"encoding/json"
	"fmt"
	"time"

	"golang.org/x/net/websocket"
)

// bidiOrigin is the origin that the WebSocket claims, and that the browser is told to allow.
const bidiOrigin = "http://127.0.0.1"

// bidiSession is a WebDriver BiDi connection, for one goroutine. It reads only during a call,
// so an event reaches onEvent during the next call.
type bidiSession struct {
	socket  *websocket.Conn
	lastID  int
	onEvent func(params json.RawMessage)
}

func dialBiDi(url string, onEvent func(params json.RawMessage)) (*bidiSession, error) {
	socket, err := websocket.Dial(url, "", bidiOrigin)
	return &bidiSession{socket: socket, onEvent: onEvent}, err
}

// call sends a command, and decodes its result unless result is nil.
func (s *bidiSession) call(method string, params object, result any) error {
	s.lastID++
	if err := s.socket.SetDeadline(time.Now().Add(waitTimeout)); err != nil {
		return err
	}
	if err := websocket.JSON.Send(s.socket, object{"id": s.lastID, "method": method, "params": params}); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	for {
		var message struct {
			ID                   int
			Type, Error, Message string
			Params, Result       json.RawMessage
		}
		if err := websocket.JSON.Receive(s.socket, &message); err != nil {
			return fmt.Errorf("%s: %w", method, err)
		}
		switch {
		case message.Type == "event":
			s.onEvent(message.Params)
		case message.ID != s.lastID: // It answers a call that has timed out.
		case message.Type == "error":
			return fmt.Errorf("%s: %s: %s", method, message.Error, message.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(message.Result, result)
		}
	}
}

// close ends the session, which delivers the events that are still on their way.
func (s *bidiSession) close() {
	_ = s.call("session.end", object{}, nil) // The browser is about to be killed in any case.
	_ = s.socket.Close()
}
