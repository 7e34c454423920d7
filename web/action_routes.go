package web

import "github.com/go-chi/chi/v5"

// responderRoutes registers the comments, and the buttons on Attention and in a review.
func (s *server) responderRoutes(r chi.Router) {
	r.Post("/tasks/{id}/{verb}", s.handle(s.actOnTask))
	r.Post("/tasks/{id}/review", s.handle(s.decideReview))
	r.Post("/tasks/{id}/conflicts", s.handle(s.resolveConflicts))
	r.Post("/tasks/{id}/links/{verb:unlink}", s.handle(s.linkOrUnlink))
	r.Post(diffPartPattern+"/drafts", s.handle(s.addDraft))
	r.Post("/tasks/{id}/drafts/{number}", s.handle(s.editDraft))
	r.Post("/tasks/{id}/drafts/{number}/remove", s.handle(s.removeDraft))
	r.Post("/causes/{cause}/retry", s.handle(s.retryCause))
	r.Post("/causes/{cause}/promote", s.handle(s.promoteLoop))
	r.Post("/bases/{name}/retry", s.handle(s.retryBase))
	r.Post("/board/{verb:resume}", s.handle(s.pauseOrResumeBoard))
	r.Post("/profiles/{name}/{verb:resume}", s.handle(s.pauseOrResumeProfile))
	r.Post("/schedules/{name}/{verb:resume|run}", s.handle(s.actOnSchedule))
	r.Post("/subscriptions/{name}/{verb:resume}", s.handle(s.actOnSubscription))
	r.Post("/subscriptions/{name}/redrive", s.handle(s.redriveDeadLetters))
	r.Post("/watchdogs/{name}/dismiss", s.handle(s.dismissWatchdog))
	r.Post("/reload", s.handle(s.reloadConfig))
	r.Post("/backup", s.handle(s.retryBackup))
	r.Post("/gc", s.handle(s.collectGarbage))
}

// operatorRoutes registers the other routes that change something, and the forms that lead to them.
func (s *server) operatorRoutes(r chi.Router) {
	s.taskEditRoutes(r)
	s.subscriptionEditRoutes(r)
	s.watchdogFormRoutes(r)
	s.accessRoutes(r)
	s.noticeRoutes(r)
	s.backupRoutes(r)
	r.Post("/board/{verb:pause}", s.handle(s.pauseOrResumeBoard))
	r.Post("/profiles/{name}/{verb:pause}", s.handle(s.pauseOrResumeProfile))
	r.Post("/schedules/{name}/{verb:pause|skip}", s.handle(s.actOnSchedule))
	r.Post("/watchdogs/{name}/remove", s.handle(s.removeWatchdog))
}

func (s *server) taskEditRoutes(r chi.Router) {
	r.Post("/tasks", s.handle(s.actOnMany))
	r.Get("/tasks/new", s.handle(s.newTaskPage))
	r.Post("/tasks/new", s.handle(s.createTask))
	r.Get("/tasks/{id}/edit", s.handle(s.editTaskPage))
	r.Post("/tasks/{id}/edit", s.handle(s.editTask))
	r.Get("/tasks/{id}/add/{list:parents|children}", s.handle(s.linkPickerPage))
	r.Post("/tasks/{id}/links/{verb:link}", s.handle(s.linkOrUnlink))
	r.Post("/tasks/{id}/attachments", s.handle(s.uploadAttachment))
	for _, target := range []string{"/tasks/{id}", "/tasks/{id}/{list:comments|attachments}/{number}"} {
		r.Get(target+"/remove", s.handle(s.removalPage))
		r.Post(target+"/remove", s.handle(s.remove))
	}
}

func (s *server) subscriptionEditRoutes(r chi.Router) {
	// The path is not /subscriptions/new, because "new" is a valid name for a subscription.
	r.Get("/new-subscription", s.handle(s.newSubscriptionPage))
	r.Post("/new-subscription", s.handle(s.createSubscription))
	r.Get("/subscriptions/{name}/edit", s.handle(s.editSubscriptionPage))
	r.Post("/subscriptions/{name}/edit", s.handle(s.editSubscription))
	r.Get("/subscriptions/{name}/seek", s.handle(s.seekPage))
	r.Post("/subscriptions/{name}/seek", s.handle(s.seekSubscription))
	r.Post("/subscriptions/{name}/test", s.handle(s.testSubscription))
	r.Post("/subscriptions/{name}/rotate-secret", s.handle(s.rotateSecret))
	r.Post("/subscriptions/{name}/remove", s.handle(s.removeSubscription))
	r.Post("/subscriptions/{name}/discard", s.handle(s.discardDeadLetters))
	r.Post("/subscriptions/{name}/{verb}", s.handle(s.actOnSubscription))
}
