// Package worktree does all of Andon's work with git. It gives a card a worktree, commits what each run leaves there,
// and lands that work in the card's base.
//
// A keeper can be killed at any instant, so every operation starts by settling the worktree from its record. A worker
// can write to the worktree and often to the repository, so git runs only the programs that the owner configured.
package worktree
