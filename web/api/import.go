package api

import (
	"context"

	"andon/internal/hermes"
	"andon/internal/limit"
	"andon/internal/wire"
)

func (s *server) importRoutes() {
	route(s, "import", "POST /data/import", "Bring over a Hermes Kanban board, and pause this one", s.importBoard)
}

func (s *server) importBoard(ctx context.Context, in *withBody[wire.Import]) (wire.Imported, error) {
	if _, err := limit.OneOf("source", in.Body.Source, []string{"hermes"}); err != nil {
		return wire.Imported{}, err
	}
	board, err := hermes.Open(ctx, in.Body.File)
	if err != nil {
		return wire.Imported{}, err
	}
	defer board.Close()
	got, err := board.ImportInto(ctx, s.store, actorOf(ctx))
	if err != nil {
		return wire.Imported{}, err
	}
	return wire.Imported{
		Tasks:           got.Cards,
		Links:           got.Links,
		Comments:        got.Comments,
		Runs:            got.Runs,
		Events:          got.Events,
		Attachments:     got.Attachments,
		AlreadyImported: got.Known,
		LeftOut:         wire.ConvertAll(got.LeftOut, fromRemark),
		Changed:         wire.ConvertAll(got.Changed, fromRemark),
		MissingProfiles: wire.OrEmpty(got.MissingProfiles),
		Paused:          got.Paused,
	}, nil
}

func fromRemark(r hermes.Remark) wire.Remark {
	return wire.Remark{What: r.What, Count: r.Count, Examples: wire.OrEmpty(r.Examples)}
}
