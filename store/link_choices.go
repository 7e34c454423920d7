package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"andon/internal/fault"
	"andon/internal/search"
	"andon/internal/task"
)

// LinkSearch asks for the cards that could be linked to one.
type LinkSearch struct {
	Card task.ID
	// ForParent asks for cards that Card could wait for. Otherwise they are cards that could wait for it.
	ForParent bool
	// Words is an id, or words to search for. If it is empty, the newest cards are offered.
	Words string
	Limit int
}

// LinkChoices is the answer to a [LinkSearch].
type LinkChoices struct {
	Cards  []task.Ref
	Wholes Wholes
	// HasMore is true if further cards match, which may or may not be linkable.
	HasMore bool
	// Refusal says why the card whose id was typed cannot be linked, if it cannot.
	Refusal error
}

// maxLinkChecks bounds the work of one search, because each check looks for a cycle.
const maxLinkChecks = 100

// LinkChoices lists the cards that a link would be accepted for, those with the words in their titles first.
// An archived card is offered only for its id.
func (ts Tasks) LinkChoices(ctx context.Context, query LinkSearch) (LinkChoices, error) {
	return read(ctx, ts.s, func(v *view) (LinkChoices, error) {
		card, err := v.task(query.Card)
		if err != nil {
			return LinkChoices{}, err
		}
		candidates, isNamed, err := v.linkCandidates(card, query.Words)
		if err != nil {
			return LinkChoices{}, err
		}

		var choices LinkChoices
		var ids []task.ID
		for i, candidate := range candidates {
			if len(ids) == query.Limit || i == maxLinkChecks {
				choices.HasMore = true
				break
			}
			err := v.checkLinkTo(card, candidate.ID, query.ForParent)
			switch {
			case err == nil:
				choices.Cards = append(choices.Cards, candidate)
				ids = append(ids, candidate.ID)
			case fault.CodeOf(err) == fault.Internal:
				return LinkChoices{}, err
			case isNamed:
				choices.Refusal = err
			}
		}
		choices.Wholes, err = v.wholes(ids)
		return choices, err
	})
}

// NewestUnfinished returns up to n of the latest cards that a new card could have to wait for, newest first.
func (ts Tasks) NewestUnfinished(ctx context.Context, n int) ([]task.Ref, error) {
	return read(ctx, ts.s, func(v *view) ([]task.Ref, error) {
		return selectRows(v, bindRef, `FROM tasks WHERE seq > (SELECT max(seq) FROM tasks) - ?
			AND +status NOT IN ('done', 'archived') AND +part_of = '' ORDER BY seq DESC LIMIT ?`, MaxMatches, n)
	})
}

// linkCandidates returns the one card whose id was typed, or else the matches that have no link to the card.
func (v *view) linkCandidates(card task.Task, words string) (_ []task.Ref, isNamed bool, _ error) {
	named, err := selectRows(v, bindRef, `FROM tasks WHERE id = ?`, task.ParseID(words))
	if err != nil || len(named) > 0 {
		return named, true, err
	}

	var where conditions
	if words == "" {
		where.add(`seq > (SELECT max(seq) FROM tasks) - ? AND +status != 'archived'`, MaxMatches)
	} else {
		matches, _, err := v.search(TaskFilter{Search: words})
		if err != nil {
			return nil, false, err
		}
		where.add(`seq IN (SELECT value FROM json_each(?))`,
			listArg(slices.Concat(slices.Collect(maps.Values(matches))...)))
	}
	where.add(`NOT EXISTS (SELECT 1 FROM links WHERE parent = seq AND child = ?)`, card.Seq)
	where.add(`NOT EXISTS (SELECT 1 FROM links WHERE parent = ? AND child = seq)`, card.Seq)
	refs, err := selectRows(v, bindRef, `FROM tasks`+where.String()+` ORDER BY seq DESC`, where.args...)
	if err != nil {
		return nil, false, err
	}
	sortByTitleMatch(refs, words)
	return refs, false, nil
}

// sortByTitleMatch puts first a title that is just what was typed, and then the titles that have all of its words.
// Among equals, finished cards go last, because a link seldom concerns them.
func sortByTitleMatch(refs []task.Ref, typed string) {
	typed = search.Fold(typed)
	words := strings.Fields(typed)
	ranks := make(map[task.ID]int, len(refs))
	for _, ref := range refs {
		title := search.Fold(ref.Title)
		switch {
		case title == typed:
		case !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(title, word) }):
			ranks[ref.ID] = 2
		default:
			ranks[ref.ID] = 4
		}
		if ref.Status == task.Done {
			ranks[ref.ID]++
		}
	}
	slices.SortStableFunc(refs, func(a, b task.Ref) int { return cmp.Compare(ranks[a.ID], ranks[b.ID]) })
}

// checkLinkTo returns the reason why another card cannot become a card's parent or its child, or nil if it can.
func (v *view) checkLinkTo(card task.Task, otherID task.ID, asParent bool) error {
	other, err := selectRow(v, bindTaskWithoutBody, `FROM tasks WHERE id = ?`, otherID)
	if err != nil {
		return err
	}
	parent, child := card, other
	if asParent {
		parent, child = other, card
	}
	state, err := v.linkState(parent, child)
	if err != nil {
		return err
	}
	if state.Linked {
		return fault.New(fault.Conflict, "the card %s already waits for %s", child.ID, parent.ID)
	}
	change := task.Change{Task: child, Policy: v.policy, Now: v.now}
	return change.CheckLink(parent, state)
}
