package store

import (
	"context"
	"database/sql"
	"errors"

	"andon/internal/health"
)

func bindServerProblem(p *health.ServerProblem) []column {
	return []column{
		stringColumn("type", &p.Type),
		stringColumn("evidence", &p.Evidence),
		timeColumn("since", &p.Since),
	}
}

// serverProblem returns the problem of a type. Its evidence is empty if the server has no such problem.
func (v *view) serverProblem(problemType health.Type) (health.ServerProblem, error) {
	problem, err := selectRow(v, bindServerProblem, `FROM server_problems WHERE type = ?`, problemType)
	if errors.Is(err, sql.ErrNoRows) {
		return health.ServerProblem{}, nil
	}
	return problem, err
}

// ServerProblem returns the evidence of the server's problem of a type, or "" if it has no such problem.
func (s *Store) ServerProblem(ctx context.Context, problemType health.Type) (string, error) {
	problem, err := read(ctx, s, func(v *view) (health.ServerProblem, error) { return v.serverProblem(problemType) })
	return problem.Evidence, err
}

// SetServerProblem records the evidence of a problem of the server's, or that it is over if the evidence is empty.
// Only the first report of a problem raises attention.
func (s *Store) SetServerProblem(ctx context.Context, problemType health.Type, evidence string) error {
	return update(withoutReceipt(ctx), s, func(t *tx) error {
		old, err := t.serverProblem(problemType)
		if err != nil {
			return err
		}
		if old.Evidence == evidence {
			return nil
		}
		t.changes.Topics |= TopicServerProblems
		switch {
		case evidence == "":
			return t.exec(`DELETE FROM server_problems WHERE type = ?`, problemType)
		case old.Evidence != "":
			return t.exec(`UPDATE server_problems SET evidence = ? WHERE type = ?`, evidence, problemType)
		}
		problem := health.ServerProblem{Type: problemType, Evidence: evidence, Since: t.now}
		if err := t.insertRow("server_problems", bindServerProblem(&problem)); err != nil {
			return err
		}
		return t.raiseAttention(problem.Item())
	})
}
