// Package serve wires the server together, and runs it until it is told to end.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"andon/cli/folder"
	"andon/dispatcher"
	"andon/dispatcher/delivery"
	"andon/internal/config"
	"andon/internal/wire"
	"andon/store"
	"andon/web"
)

// Options is what the command line says.
type Options struct {
	Home         config.Home
	Address      string
	FailureLimit int                          // 0: as config.yaml says
	Started      func(url, signInLink string) // optional
	Stopped      func(workersLeft int)        // optional
}

// Run serves until ctx ends. Workers go on running, and the next server adopts them.
func Run(ctx context.Context, o Options) (err error) {
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)

	lock, err := folder.Lock(o.Home)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := folder.CheckDatabase(ctx, o.Home); err != nil {
		return err
	}
	if err := folder.Init(o.Home); err != nil {
		return err
	}
	c, err := o.load()
	if err != nil {
		return err
	}
	listener, err := listen(o.Home, o.Address)
	if err != nil {
		return err
	}
	defer listener.Close()
	s, err := store.Open(ctx, o.Home.Database(), c.Policy)
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", o.Home.Database(), err)
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := cmp.Or(folder.EnsureAdminToken(ctx, o.Home, s), folder.InstallBinary(o.Home)); err != nil {
		return err
	}

	h := &host{options: o, store: s, localURL: localURL(listener)}
	h.apply(c)
	h.Dispatcher = dispatcher.New(s, o.Home, h.workerURL)
	h.Service = delivery.New(s, o.Home, h.URL)
	if err := h.serve(ctx, listener, hangUps); err != nil || o.Stopped == nil {
		return err
	}
	open, err := s.Runs.Open(context.WithoutCancel(ctx))
	if err == nil {
		o.Stopped(len(open))
	}
	return err
}

func (h *host) serve(ctx context.Context, listener net.Listener, hangUps <-chan os.Signal) error {
	group, ctx := errgroup.WithContext(ctx)
	h.stopping = ctx.Done()
	handler, err := web.New(ctx, h.store, h.options.Home, h)
	if err != nil {
		return err
	}
	if err := folder.WriteURL(h.options.Home, h.localURL); err != nil {
		return err
	}
	if h.options.Started != nil {
		h.options.Started(h.URL(), h.signInLink(ctx))
	}

	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	group.Go(func() error { return h.Dispatcher.Run(ctx) })
	group.Go(func() error {
		h.DailyBackups.Run(ctx, h.options.Home)
		return nil
	})
	group.Go(func() error {
		h.Service.Run(ctx)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		for {
			select {
			case <-hangUps:
				_ = h.Reload() // it logs its own result
			case <-ctx.Done():
				return shutDown(server)
			}
		}
	})
	return group.Wait()
}

// shutDown gives requests a moment to finish. A browser's spare connection may never send one.
func shutDown(server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}

func (h *host) signInLink(ctx context.Context) string {
	code, err := h.store.Tokens.NewLink(ctx, store.Admin)
	if err != nil { // on a full disk no link can be stored, and the token still signs in later
		return h.URL() + "/login"
	}
	return wire.SignInURL(h.URL(), code)
}
