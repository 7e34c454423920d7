package store

import (
	"fmt"

	"andon/internal/task"
)

// visitedIDs stands for the cards that one call of [Needs.visit] reads.
const visitedIDs = `(SELECT value FROM json_each(?1))`

// relations lists the ways in which one card leads to another. Each query returns a visited card, and the other.
var relations = []struct{ how, query string }{
	{"%[2]s is a parent of %[1]s", `SELECT c.id, p.id FROM tasks AS c
		CROSS JOIN links ON child = c.seq CROSS JOIN tasks AS p ON p.seq = parent WHERE c.id IN ` + visitedIDs},
	{"%[2]s created %[1]s", `SELECT id, made_by FROM tasks WHERE id IN ` + visitedIDs + ` AND made_by != ''`},
	{"%[1]s is a step of %[2]s", `SELECT id, part_of FROM tasks WHERE id IN ` + visitedIDs + ` AND part_of != ''`},
	{"%[2]s is a step of %[1]s", `SELECT part_of, id FROM tasks WHERE part_of IN ` + visitedIDs + ` AND part_of != ''`},
	// A card that has handed work out may come back for the results. No index has made_by,
	// so the search starts at the first card that has created any.
	{"%[1]s created %[2]s", `WITH creators AS MATERIALIZED (
			SELECT seq, id FROM tasks WHERE id IN ` + visitedIDs + ` AND ` + isUnfinished + `
			AND EXISTS (SELECT 1 FROM runs WHERE task_id = tasks.id AND made > 0))
		SELECT made_by, id FROM tasks
		WHERE seq > (SELECT min(seq) FROM creators) AND made_by IN (SELECT id FROM creators)`},
}

// textsQuery returns each visited card with every text in which a person or a worker can point to another.
const textsQuery = `
	SELECT id, concat_ws(' ', title, body, summary, result, metadata, block_reason) FROM tasks
	WHERE id IN ` + visitedIDs + `
	UNION ALL SELECT tasks.id, comments.body FROM tasks CROSS JOIN comments ON task = seq
	WHERE tasks.id IN ` + visitedIDs + `
	UNION ALL SELECT task_id, concat_ws(' ', summary, metadata, error, heartbeat_note) FROM runs
	WHERE task_id IN ` + visitedIDs

// workspacesQuery returns each visited card that has a folder to work in, with the path if the card names one.
const workspacesQuery = `SELECT id, workspace_path FROM tasks
	WHERE id IN ` + visitedIDs + ` AND (workspace_path != '' OR attempts > 0 OR steps_total > 0)`

// visit adds the cards and folders that some needed cards lead to.
func (n *Needs) visit(v *view, ids []task.ID) error {
	follow := func(from, to task.ID, how string) {
		n.add(to, need{by: n.cards[from].by, how: fmt.Sprintf(how, from, to)})
	}
	for _, r := range relations {
		err := v.eachValue(r.query, ids, func(id task.ID, other string) { follow(id, task.ID(other), r.how) })
		if err != nil {
			return err
		}
	}
	err := v.eachValue(textsQuery, ids, func(id task.ID, text string) {
		for _, other := range task.MentionedCards(text) {
			follow(id, other, "%s mentions %s")
		}
		n.addPaths(task.MentionedPaths(text), n.cards[id].by, string(id))
	})
	if err != nil {
		return err
	}
	return v.eachValue(workspacesQuery, ids, func(id task.ID, path string) {
		why := need{by: n.cards[id].by, how: string(id) + " works in it"}
		n.folders = append(n.folders, UsedFolder{Path: path, Card: id, Reason: why.String()})
	})
}

// eachValue runs a query about some cards, whose rows are a card's id and a text. It holds one row at a time.
func (v *view) eachValue(query string, ids []task.ID, use func(task.ID, string)) error {
	rows, err := v.db.QueryContext(v.ctx, query, listArg(ids))
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id, value string
		if err := rows.Scan(&id, &value); err != nil {
			return err
		}
		use(task.ID(id), value)
	}
	return rows.Err()
}
