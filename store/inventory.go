package store

import (
	"encoding/hex"
	"slices"
	"strings"
	"time"
)

// Earlier versions kept no list of removals. So the list starts with an inventory of the board, and a token or
// a subscription that is in an older backup but not in the inventory must have been removed in between.

// inventoryKey names a board without giving away its cookie key.
func (p historyPoint) inventoryKey() string {
	return hex.EncodeToString(hashSecret("inventory " + p.board))
}

// takeInventory skips a board that has been restored, which also lacks things that nobody has removed.
func (t *tx) takeInventory() error {
	board, err := selectRow(&t.view, bindHistoryPoint, "")
	if err != nil || board.head >= minRestoredID {
		return err
	}
	items, err := t.revocables(schemaWithRemovals)
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := t.recordRemoval(removal{Kind: inventoryItem, Key: string(item.Kind) + " " + item.Key}); err != nil {
			return err
		}
	}
	return t.recordRemoval(removal{Kind: inventoryTaken, Key: board.inventoryKey(), CreatedAt: t.now.UnixMilli()})
}

// inventoryWitness returns what the inventory in a list of removals shows about a backup, whose own list is own.
// It shows nothing about another board's backup, or one that is newer than the inventory.
func inventoryWitness(list, own []removal, backup historyPoint) witness {
	key := backup.inventoryKey()
	isOfBoard := func(r removal) bool { return r.Kind == inventoryTaken && r.Key == key }
	taken := slices.IndexFunc(list, isOfBoard)
	if taken < 0 || slices.ContainsFunc(own, isOfBoard) {
		return witness{}
	}
	w := witness{present: map[removal]bool{}, sharedUntil: time.UnixMilli(list[taken].CreatedAt)}
	for _, r := range list {
		if r.Kind == inventoryItem {
			kind, key, _ := strings.Cut(r.Key, " ")
			w.present[removal{Kind: removalKind(kind), Key: key}] = true
		}
	}
	return w
}
