package task

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// mention matches a card's id. An imported card may have an id of any form, so it also matches whatever follows
// the name of a folder that has an entry for each card.
var mention = regexp.MustCompile(`t_[0-9a-f]{8}|\bt_\w+|(?:runs|workspaces|worktrees)\\?/(\w+)`)

// MentionedCards returns the ids that a text may mean, by themselves or in a path. They need not all exist.
func MentionedCards(s string) []ID {
	var ids []ID
	for _, match := range mention.FindAllStringSubmatch(s, -1) {
		ids = append(ids, ID(cmp.Or(match[1], match[0])))
	}
	return ids
}

// Reference is what an entry in config.yaml uses.
type Reference struct {
	// From names the entry, as in "the schedule nightly".
	From string
	// Folder is the entry's workspace or repository, if it has one.
	Folder string
	// Cards lists the cards that the entry mentions.
	Cards []ID
}

// References returns what each profile, schedule and receiver uses, in a fixed order.
func (p *Policy) References() []Reference {
	var references []Reference
	add := func(from, folder string, texts ...[]string) {
		cards := MentionedCards(strings.Join(slices.Concat(texts...), " "))
		references = append(references, Reference{From: from, Folder: folder, Cards: cards})
	}
	for name, profile := range p.Profiles {
		add("the profile "+name, profile.Workspace.Path,
			profile.texts(), profile.Args, profile.Check, profile.StopCommand)
	}
	for name, schedule := range p.Schedules {
		add("the schedule "+name, schedule.Card.Workspace.Path, []string{schedule.Card.Title, schedule.Card.Body})
	}
	for name, receiver := range p.Receivers {
		add("the receiver "+name, "", receiver.texts())
	}
	slices.SortFunc(references, func(a, b Reference) int { return cmp.Compare(a.From, b.From) })
	return references
}

func (p Program) texts() []string {
	return slices.AppendSeq(slices.Clone(p.Command), maps.Values(p.Env))
}
