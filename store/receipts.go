package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// A client repeats a request within moments of the server's return, so few are needed.
const receiptsKept = 2000

type requestKey struct{}

// WithRequest names the request that ctx belongs to. Its write happens once: a client
// that lost the reply may send the request again, and gets the first result.
func WithRequest(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

func requestOf(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

// runOnce runs fn, unless the request has a receipt.
func runOnce[T any](t *tx, request string, fn func(*tx) (T, error)) (result T, err error) {
	if request == "" {
		return fn(t)
	}
	receipt, err := one(&t.view, value[[]byte], `SELECT result FROM receipts WHERE request = ?`, hashSecret(request))
	if err == nil {
		err = json.Unmarshal(receipt, &result)
		return result, err
	} else if !errors.Is(err, sql.ErrNoRows) {
		return result, err
	}

	if result, err = fn(t); err != nil {
		return result, err
	}
	if receipt, err = json.Marshal(result); err != nil {
		return result, err
	}
	seq, err := t.insert(`INSERT INTO receipts (request, result) VALUES (?, ?)`, hashSecret(request), string(receipt))
	if err != nil {
		return result, err
	}
	return result, t.exec(`DELETE FROM receipts WHERE seq <= ?`, seq-receiptsKept)
}
