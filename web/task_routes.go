package web

import "github.com/go-chi/chi/v5"

// taskActionRoutes registers the routes that change cards, and the forms that lead to them.
func (s *server) taskActionRoutes(r chi.Router) {
	r.Post("/tasks", s.handle(s.actOnMany))
	r.Get("/tasks/new", s.handle(s.newTaskPage))
	r.Post("/tasks/new", s.handle(s.createTask))
	r.Get("/tasks/{id}/edit", s.handle(s.editTaskPage))
	r.Post("/tasks/{id}/edit", s.handle(s.editTask))
	r.Get("/tasks/{id}/add/{list:parents|children}", s.handle(s.linkPickerPage))
	r.Post("/tasks/{id}/links/{verb:link|unlink}", s.handle(s.linkOrUnlink))
	r.Post("/tasks/{id}/attachments", s.handle(s.uploadAttachment))
	for _, target := range []string{"/tasks/{id}", "/tasks/{id}/{list:comments|attachments}/{number}"} {
		r.Get(target+"/remove", s.handle(s.removalPage))
		r.Post(target+"/remove", s.handle(s.remove))
	}
	r.Post(diffPartPattern+"/drafts", s.handle(s.addDraft))
	r.Post("/tasks/{id}/drafts/{number}", s.handle(s.editDraft))
	r.Post("/tasks/{id}/drafts/{number}/remove", s.handle(s.removeDraft))
	r.Post("/tasks/{id}/review", s.handle(s.decideReview))
	r.Post("/tasks/{id}/conflicts", s.handle(s.resolveConflicts))
	r.Post("/tasks/{id}/{verb}", s.handle(s.actOnTask))
}
