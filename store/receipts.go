package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync/atomic"

	"andon/internal/fault"
	"andon/internal/task"
)

// A receipt is the stored result of a write, which answers a repeat of the same request.
// maxReceipts can be small, because a client repeats a request within moments of the server's return.
const maxReceipts = 2000

type requestKey struct{}

// request is what a context knows of the request that it belongs to.
type request struct {
	id string
	// repeated is set once a receipt has answered the request, or a part of it.
	repeated *atomic.Bool
}

// WithRequest names the request that ctx belongs to, so that its write happens only once.
// A client that lost the reply may send the request again, and gets the first result.
func WithRequest(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, request{id: id, repeated: new(atomic.Bool)})
}

// WithRequestPart names one of several writes of the request that ctx belongs to, so that each has its own receipt.
func WithRequestPart(ctx context.Context, part string) context.Context {
	r := requestOf(ctx)
	if r.id == "" {
		return ctx
	}
	r.id += " " + part
	return context.WithValue(ctx, requestKey{}, r)
}

// WasRepeat reports whether the request that ctx belongs to got the result of an earlier one, and so changed nothing.
func WasRepeat(ctx context.Context) bool {
	r := requestOf(ctx)
	return r.id != "" && r.repeated.Load()
}

// withoutReceipt returns a context whose writes neither store a receipt nor are answered from one.
func withoutReceipt(ctx context.Context) context.Context {
	return WithRequest(ctx, "")
}

func requestOf(ctx context.Context) request {
	r, _ := ctx.Value(requestKey{}).(request)
	return r
}

// runOnce returns the result in the request's receipt, if it has one. Otherwise it runs fn and stores a receipt.
//
// A receipt is the result as JSON, and may be read by a later version. So a field of a result must keep
// its name and type if the API shows it. A result must hold no secret.
func runOnce[T any](t *tx, r request, fn func(*tx) (T, error)) (T, error) {
	if r.id == "" {
		return fn(t)
	}
	var zero T
	requestHash := hashSecret(r.id)
	receipt, err := queryString(&t.view, `SELECT result FROM receipts WHERE request = ?`, requestHash)
	if err == nil && receipt == "" {
		return zero, errReceiptBlanked
	}
	if err == nil {
		var stored T
		if err := json.Unmarshal([]byte(receipt), &stored); err != nil {
			return zero, err
		}
		r.repeated.Store(true)
		return stored, nil
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return zero, err
	}

	result, err := fn(t)
	if err != nil {
		return zero, err
	}
	encoded, err := json.Marshal(result)
	if err != nil {
		return zero, err
	}
	if err := t.saveReceipt(requestHash, encoded); err != nil {
		return zero, err
	}
	return result, nil
}

// hasReceipt reports whether a request has been carried out before.
func (v *view) hasReceipt(r request) (bool, error) {
	if r.id == "" {
		return false, nil
	}
	return queryBool(v, `SELECT EXISTS (SELECT 1 FROM receipts WHERE request = ? AND result != '')`, hashSecret(r.id))
}

func (t *tx) saveReceipt(requestHash []byte, result json.RawMessage) error {
	seq, err := t.insertRowForID("receipts", []column{
		blobColumn("request", &requestHash),
		rawJSONColumn("result", &result),
	})
	if err != nil {
		return err
	}
	return t.exec(`DELETE FROM receipts WHERE seq <= ?`, seq-maxReceipts)
}

var errReceiptBlanked = fault.New(fault.NotFound,
	"this request has been carried out before, and what it was about has since been removed")

// blankReceipts clears the results that mention a card and have a text as one of their values. Either may be empty.
// The receipts stay, so that a repeat of their requests still changes nothing.
func (t *tx) blankReceipts(card task.ID, value string) error {
	var encoded []byte
	if value != "" {
		encoded, _ = json.Marshal(value) // Encoding a string cannot fail.
	}
	return t.exec(`UPDATE receipts SET result = '' WHERE instr(result, ?) AND instr(result, ?)`, card, string(encoded))
}
