package config

import (
	"cmp"

	"go.yaml.in/yaml/v4"

	"andon/internal/task"
	"andon/internal/text"
)

// deliveryFields returns the keys of a profile that say how its cards' work is reviewed and landed.
func deliveryFields(delivery *task.Delivery, home Home) fields {
	delivery.Land = task.LandNone
	return fields{
		"base": scalar(&delivery.Base, parseBase).
			doc("The branch that cards start from and land in. By default, the repository's default branch."),
		"setup": commandLine(&delivery.Setup, home).
			doc("A command that runs in each new worktree, before its first worker."),
		"review": oneOf(&delivery.Review, task.ReviewAlways, task.ReviewAsked).
			doc("With always, a person reviews every card. With asked, the worker decides. " +
				"The default is always with land: merge, and otherwise asked."),
		"reviewer": scalar(&delivery.Reviewer, parseOptionalName).
			doc("The profile that reviews the work first."),
		"land": oneOf(&delivery.Land, task.LandNone, task.LandMerge, task.LandPR).
			doc("merge merges the work into the base, pr opens a pull request, and none leaves it on its branch."),
		"forge": forgeSection(&delivery.Forge).
			doc("Where pull requests are opened. land: pr requires it, and no other mode allows it."),
	}
}

func parseBase(key, s string) (string, error) {
	return s, task.CheckBase(key, s)
}

// withDefaults fills in the review mode, whose default depends on how the work lands.
func withDefaults(delivery task.Delivery) task.Delivery {
	if delivery.Land == task.LandMerge {
		// Nobody sees the work between its landing and the base, as they would in a pull request.
		delivery.Review = cmp.Or(delivery.Review, task.ReviewAlways)
	}
	delivery.Review = cmp.Or(delivery.Review, task.ReviewAsked)
	return delivery
}

// checkLanding rejects a way of landing that the rest of the profile cannot serve.
func checkLanding(key string, node *yaml.Node, profile task.Profile) error {
	hasForge := profile.Forge != task.Forge{}
	// A profile with no workspace may still land the cards that name a worktree of their own.
	hasOtherWorkspace := profile.Workspace.Kind != "" && profile.Workspace.Kind != task.Worktree
	switch {
	case profile.Land == task.LandPR && !hasForge:
		return errorAt(nodeAt(node, "land"), "%s has land: pr, so it needs a forge, such as %s", key, forgeExample)
	case profile.Land != task.LandPR && hasForge:
		return errorAt(nodeAt(node, "forge"),
			"%s has a forge, which only opens pull requests: add land: pr, or remove the forge", key)
	case profile.Land.Lands() && hasOtherWorkspace:
		return errorAt(nodeAt(node, "land"),
			"%s has land: %s, but only the work in a worktree can land: use workspace: worktree:REPO",
			key, profile.Land)
	default:
		return nil
	}
}

// checkReviewers checks that each profile's reviewer is a profile that can review. The node is the whole file.
func checkReviewers(root *yaml.Node, policy *task.Policy) error {
	for _, name := range policy.ProfileNames() {
		reviewerName := policy.Profiles[name].Reviewer
		if reviewerName == "" {
			continue
		}
		key := "profiles." + name + ".reviewer"
		node := nodeAt(root, "profiles", name, "reviewer")
		reviewer, exists := policy.Profiles[reviewerName]
		switch {
		case !exists:
			return errorAt(node, "%s %s is not a profile: add it under profiles, or use %s",
				key, text.Quote(reviewerName), text.JoinOr(policy.ProfileNames()))
		case reviewer.RunsBody():
			return errorAt(node, "%s %s runs a card's body as a script, so it would do the work again: "+
				"name a profile that has an agent, or a command of its own", key, text.Quote(reviewerName))
		}
	}
	return nil
}
