package store

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"
	"sync"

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

// unsavedProblems holds the problems that could not be stored, by their type. A full disk is both such a problem
// and the reason why it cannot be stored.
type unsavedProblems struct {
	mu     sync.Mutex
	byType map[health.Type]health.ServerProblem
}

func (u *unsavedProblems) set(problem health.ServerProblem) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byType == nil {
		u.byType = map[health.Type]health.ServerProblem{}
	}
	if problem.Evidence == "" {
		delete(u.byType, problem.Type)
	} else if _, known := u.byType[problem.Type]; !known {
		u.byType[problem.Type] = problem
	}
}

func (u *unsavedProblems) list() []health.ServerProblem {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Collect(maps.Values(u.byType))
}

// serverProblems lists the server's problems, stored or not, oldest first.
func (v *view) serverProblems() ([]health.ServerProblem, error) {
	problems, err := selectRows(v, bindServerProblem, `FROM server_problems ORDER BY since, type`)
	if err != nil {
		return nil, err
	}
	for _, unsaved := range v.unsaved.list() {
		if !slices.ContainsFunc(problems, func(p health.ServerProblem) bool { return p.Type == unsaved.Type }) {
			problems = append(problems, unsaved)
		}
	}
	return problems, nil
}

// ServerProblem returns the stored evidence of the server's problem of a type, or "" if there is none.
func (s *Store) ServerProblem(ctx context.Context, problemType health.Type) (string, error) {
	problem, err := read(ctx, s, func(v *view) (health.ServerProblem, error) { return v.serverProblem(problemType) })
	return problem.Evidence, err
}

// SetServerProblem records the evidence of a problem of the server's, or that it is over if the evidence is empty.
// Only the first report of a problem raises attention. A problem that cannot be stored is listed all the same.
func (s *Store) SetServerProblem(ctx context.Context, problemType health.Type, evidence string) error {
	stored, err := s.ServerProblem(ctx, problemType)
	if err == nil && stored != evidence {
		err = s.saveServerProblem(ctx, problemType, evidence)
	}
	unsaved := health.ServerProblem{Type: problemType, Since: now()}
	if err != nil {
		unsaved.Evidence = evidence
	}
	s.unsaved.set(unsaved)
	return err
}

func (s *Store) saveServerProblem(ctx context.Context, problemType health.Type, evidence string) error {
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
			t.touchItem(problemType, health.ServerKey, byCaller(ctx, ""))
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
