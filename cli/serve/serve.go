// Package serve wires the server together, and runs it until it is told to end.
package serve

import (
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
	"andon/internal/health"
	"andon/internal/wire"
	"andon/store"
	"andon/web"
)

// Options is what the command line says.
type Options struct {
	Home    config.Home
	Address string
	// FailureLimit overrides the limit in config.yaml, unless it is 0.
	FailureLimit int
	// Started and Stopped are called when the server starts and stops. Either may be nil.
	Started func(url, signInLink string)
	Stopped func(workersLeft int)
}

// Run serves until ctx ends. Workers keep running, and the next server adopts them.
func Run(ctx context.Context, o Options) (err error) {
	sighup := make(chan os.Signal, 1)
	signal.Notify(sighup, syscall.SIGHUP)
	defer signal.Stop(sighup)

	lock, err := folder.Lock(o.Home)
	if err != nil {
		return err
	}
	defer lock.Close()
	outdated, err := folder.CheckDatabase(ctx, o.Home)
	if err != nil {
		return err
	}
	if _, err := folder.Init(o.Home); err != nil {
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
	// This comes after every other reason to refuse a start, so that failed starts do not each leave a backup.
	if outdated {
		if err := folder.BackUpBeforeMigration(ctx, o.Home); err != nil {
			return err
		}
	}
	s, err := store.Open(ctx, o.Home.Database(), c.Policy)
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", o.Home.Database(), err)
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := folder.EnsureAdminToken(ctx, o.Home, s); err != nil {
		return err
	}
	if err := folder.InstallBinary(o.Home); err != nil {
		return err
	}

	h := &host{options: o, store: s, localURL: localURL(listener)}
	if err := h.apply(ctx, c); err != nil {
		return err
	}
	h.Dispatcher = dispatcher.New(s, o.Home, h.workerURL)
	h.Service = delivery.New(s, o.Home)
	h.DailyBackups = &folder.DailyBackups{
		Home:   o.Home,
		Report: func(ctx context.Context, err error) { h.reportError(ctx, health.Backups, err) },
	}
	h.reportError(ctx, health.Config, nil) // The file that an earlier server refused has been fixed.
	h.checkDisk(ctx)
	if err := h.serve(ctx, listener, sighup); err != nil {
		return err
	}
	if o.Stopped == nil {
		return nil
	}
	open, err := s.Runs.Open(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	o.Stopped(len(open))
	return nil
}

func (h *host) serve(ctx context.Context, listener net.Listener, sighup <-chan os.Signal) error {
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

	server := newServer(handler)
	group.Go(func() error { return h.Dispatcher.Run(ctx) })
	group.Go(func() error {
		h.DailyBackups.Run(ctx)
		return nil
	})
	group.Go(func() error {
		h.store.IndexForSearch(ctx)
		return nil
	})
	group.Go(func() error {
		h.watchDisk(ctx)
		return nil
	})
	group.Go(func() error {
		h.Service.Run(ctx)
		return nil
	})
	group.Go(func() error {
		if err := server.Serve(deadlineListener{listener}); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	group.Go(func() error {
		for {
			select {
			case <-sighup:
				_ = h.Reload(ctx) // Reload reports its own result.
			case <-ctx.Done():
				return shutDown(server)
			}
		}
	})
	return group.Wait()
}

// shutDown gives requests a second to finish, and then closes every connection.
// It cannot wait for them all, because a browser opens spare connections that may never send a request.
func shutDown(server *http.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if server.Shutdown(ctx) != nil {
		return server.Close()
	}
	return nil
}

func (h *host) signInLink(ctx context.Context) string {
	code, err := h.store.SignIns.NewLink(ctx, store.Admin)
	if err != nil {
		// On a full disk no link can be stored. The admin token can still be used on the sign-in page.
		return h.URL() + "/login"
	}
	return wire.SignInURL(h.URL(), code)
}
