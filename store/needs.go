package store

import (
	"context"
	"slices"

	"andon/internal/task"
)

// Needs knows which cards and folders the unfinished cards and config.yaml may still use. It lasts for one garbage
// collection, and only grows. Only one goroutine may use it at a time.
type Needs struct {
	s       *Store
	changes *Listener
	policy  *task.Policy
	// lastEvent is the newest event that has been taken into account. Every change to a card appends an event.
	lastEvent int64

	cards   map[task.ID]need
	changed map[task.ID]bool
	// unvisited holds the needed cards whose own needs have yet to be read.
	unvisited []task.ID
	folders   []UsedFolder
	// paths has the reason for each path that a needed card or config.yaml mentions.
	paths map[string]string
}

// need is the reason why a card is needed.
type need struct {
	by  string // by names the unfinished card or the entry in config.yaml at which the chain of needs starts.
	how string // how describes the last step of that chain.
}

func (n need) String() string {
	return n.by + " may need it, as " + n.how
}

// UsedFolder is a workspace or a repository that is in use.
type UsedFolder struct {
	// Path is the folder as it was typed. If it is empty, the folder is the scratch folder of Card.
	Path   string
	Card   task.ID
	Reason string
}

// needsPageSize is how many cards one read visits, so that no read lasts long.
const needsPageSize = 500

// Needs finds out what is needed now. The caller must close the result.
func (ts Tasks) Needs(ctx context.Context) (*Needs, error) {
	n := &Needs{
		s:       ts.s,
		changes: ts.s.Listen(TopicEvents | TopicPolicy),
		cards:   map[task.ID]need{},
		changed: map[task.ID]bool{},
		paths:   map[string]string{},
	}
	err := n.update(ctx, func(v *view) error {
		ids, err := queryStrings[task.ID](v, `SELECT id FROM tasks WHERE `+isUnfinished)
		n.addUnfinished(ids)
		return err
	})
	if err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// isUnfinished selects the cards that are neither done nor archived, or that still have a worker.
const isUnfinished = `(status NOT IN ('done', 'archived') OR open_run != 0)`

// Close stops following the board.
func (n *Needs) Close() {
	n.changes.Close()
}

// Refresh takes in every change that has been acknowledged so far. If there is none, it costs no query.
func (n *Needs) Refresh(ctx context.Context) error {
	select {
	case <-n.changes.C:
		return n.update(ctx, n.readChanges)
	default:
		return nil
	}
}

// Reason says why a card's folders and events must stay. It returns "" if they need not.
func (n *Needs) Reason(id task.ID) string {
	if found, needed := n.cards[id]; needed {
		return found.String()
	}
	if n.changed[id] {
		return "its card changed while gc was running"
	}
	return ""
}

// TakeFolders returns the folders that have been found in use since it was last called.
func (n *Needs) TakeFolders() []UsedFolder {
	folders := n.folders
	n.folders = nil
	return folders
}

// TakeMentionedPaths returns the paths that have been found mentioned since it was last called, each with the reason
// to keep what it leads to. They have the form that [task.MentionedPaths] gives.
func (n *Needs) TakeMentionedPaths() map[string]string {
	paths := n.paths
	n.paths = map[string]string{}
	return paths
}

// update calls findCards to add some cards, and then follows their needs to the end.
func (n *Needs) update(ctx context.Context, findCards func(*view) error) error {
	err := n.read(ctx, func(v *view) (err error) {
		if err := findCards(v); err != nil {
			return err
		}
		n.addPolicy(v.policy)
		n.lastEvent, err = lastID[int64](v, "events")
		return err
	})
	for err == nil && len(n.unvisited) > 0 {
		page := n.unvisited[:min(len(n.unvisited), needsPageSize)]
		n.unvisited = n.unvisited[len(page):]
		err = n.read(ctx, func(v *view) error { return n.visit(v, page) })
	}
	return err
}

func (n *Needs) read(ctx context.Context, fn func(*view) error) error {
	_, err := read(ctx, n.s, func(v *view) (struct{}, error) { return struct{}{}, fn(v) })
	return err
}

func (n *Needs) readChanges(v *view) error {
	changed, err := queryStrings[task.ID](v,
		`SELECT DISTINCT task_id FROM events NOT INDEXED WHERE id > ? AND task_id != ''`, n.lastEvent)
	if err != nil {
		return err
	}
	unfinished, err := queryStrings[task.ID](v,
		`SELECT id FROM tasks WHERE id IN (SELECT value FROM json_each(?)) AND `+isUnfinished, listArg(changed))
	if err != nil {
		return err
	}
	n.addUnfinished(unfinished)
	for _, id := range changed {
		n.changed[id] = true
		if _, needed := n.cards[id]; needed {
			n.unvisited = append(n.unvisited, id)
		}
	}
	slices.Sort(n.unvisited)
	n.unvisited = slices.Compact(n.unvisited)
	return nil
}

func (n *Needs) addUnfinished(ids []task.ID) {
	for _, id := range ids {
		n.add(id, need{by: "the unfinished card " + string(id), how: "it is its own"})
	}
}

func (n *Needs) addPolicy(policy *task.Policy) {
	if policy == n.policy {
		return
	}
	n.policy = policy
	for _, r := range policy.References() {
		if r.Folder != "" {
			n.folders = append(n.folders, UsedFolder{Path: r.Folder, Reason: r.From + " works in it"})
		}
		for _, id := range r.Cards {
			n.add(id, need{by: r.From, how: "it mentions " + string(id)})
		}
		n.addPaths(r.Paths, r.From, "it")
	}
}

func (n *Needs) addPaths(paths []string, neededBy, mentionedBy string) {
	reason := need{by: neededBy, how: mentionedBy + " mentions a path that leads there"}.String()
	for _, path := range paths {
		n.paths[path] = reason
	}
}

func (n *Needs) add(id task.ID, why need) {
	if _, known := n.cards[id]; !known {
		n.cards[id] = why
		n.unvisited = append(n.unvisited, id)
	}
}
