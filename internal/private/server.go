package private

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"surtido/internal/flow"
)

// Three locks in a server's folder order the processes that share it. The kernel frees
// them however their holders end, so none is ever stale.
const (
	// controlLock is held by whoever is starting or stopping the server.
	controlLock = "control.lock"
	// usersLock is shared by every process that needs the server.
	usersLock = "users.lock"
	// aliveLock is inherited by the server and all its children, and contains its pid.
	// Unlike a pid alone, it is fooled neither by a zombie nor by a number used again.
	aliveLock = "alive.lock"
)

const (
	pollInterval  = 10 * time.Millisecond
	watchInterval = 200 * time.Millisecond
	retryInterval = 2 * time.Second
	// patience is long enough for PostgreSQL to replay or checkpoint a full log on a slow disk.
	patience = 5 * time.Minute
)

// program is what differs between PostgreSQL and Redis.
type program struct {
	name string
	// launch starts the server in its folder, preparing the folder on first use.
	launch func(ctx context.Context, folder string) (*process, error)
	url    func(folder string) string
	ping   func(ctx context.Context, url string) error
	// stopSignal asks for a clean shutdown that doesn't wait for clients.
	stopSignal syscall.Signal
}

// Server is a private server that this process has a share in.
type Server struct {
	program program
	folder  string
	// shortcut is the path by which clients reach the folder.
	shortcut string
	url      string
	logger   *slog.Logger
	leave    func() error
}

func join(ctx context.Context, dataFolder string, program program, logger *slog.Logger) (*Server, error) {
	server := &Server{program: program, logger: logger}
	if err := server.join(ctx, dataFolder); err != nil {
		return nil, fmt.Errorf("private %s: %w", program.name, err)
	}
	return server, nil
}

func (s *Server) join(ctx context.Context, dataFolder string) (err error) {
	if s.folder, err = makeFolder(dataFolder, s.program.name); err != nil {
		return err
	}
	share, err := acquire(ctx, s.path(usersLock), syscall.LOCK_SH)
	if err != nil {
		return err
	}
	shortcut, err := newShortcut(s.folder)
	if err != nil {
		return errors.Join(err, s.stopIfLast(share))
	}
	s.shortcut, s.url = shortcut.path, s.program.url(shortcut.path)
	if err := s.ensureRunning(ctx); err != nil {
		return errors.Join(err, s.stopIfLast(share), shortcut.remove())
	}

	watching, stopWatching := context.WithCancel(context.WithoutCancel(ctx))
	var watcher sync.WaitGroup
	watcher.Go(func() { s.watch(watching, shortcut) })
	s.leave = sync.OnceValue(func() error {
		stopWatching()
		watcher.Wait()
		return errors.Join(s.stopIfLast(share), shortcut.remove())
	})
	return nil
}

// PID is the server's main process, or 0 while it is down.
func (s *Server) PID() int {
	if !s.isAlive() {
		return 0
	}
	return readPID(s.path(aliveLock))
}

// Kill ends the server as a crash would, and keeps every process from starting it again
// until revive is called, which must happen before Close. Revive returns once the server
// answers. To have it restarted at once instead, signal its PID.
func (s *Server) Kill(ctx context.Context) (revive func(context.Context) error, err error) {
	control, err := acquire(ctx, s.path(controlLock), syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	if err := s.end(ctx, syscall.SIGKILL); err != nil {
		control.release()
		return nil, err
	}
	return func(ctx context.Context) error {
		control.release()
		return s.ensureRunning(ctx)
	}, nil
}

// Close is Servers.Close for this server alone.
func (s *Server) Close() error { return s.leave() }

func (s *Server) path(name string) string { return filepath.Join(s.folder, name) }

func (s *Server) isAlive() bool { return isHeld(s.path(aliveLock), syscall.LOCK_SH) }

func (s *Server) isNeeded() bool { return isHeld(s.path(usersLock), syscall.LOCK_EX) }

// ensureRunning also covers a server that was left starting or stopping by a process
// that was killed: it either comes to answer or ends and is started again.
func (s *Server) ensureRunning(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	control, err := acquire(ctx, s.path(controlLock), syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer control.release()

	var launched *process
	return poll(ctx, func() (done bool, err error) {
		switch {
		case s.isAlive():
			attempt, cancel := context.WithTimeout(ctx, retryInterval)
			defer cancel()
			return s.program.ping(attempt, s.url) == nil, nil
		case launched != nil:
			return false, launched.explain(errors.Join(errors.New("it stopped while starting"), <-launched.exited))
		default:
			launched, err = s.program.launch(ctx, s.folder)
			return false, err
		}
	})
}

func (s *Server) watch(ctx context.Context, shortcut shortcut) {
	for pause := watchInterval; flow.Sleep(ctx, pause) == nil; {
		pause = watchInterval
		err := shortcut.restore()
		if err == nil && !s.isAlive() {
			s.logger.Warn("a private server died; starting it again", "server", s.program.name)
			err = s.ensureRunning(ctx)
		}
		if err != nil && ctx.Err() == nil {
			s.logger.Error("a private server can't be restored", "server", s.program.name, "error", err)
			pause = retryInterval
		}
	}
}

func (s *Server) stopIfLast(share *lock) error {
	// Letting go before looking means that, of several leaving at once, at least one sees no other.
	share.release()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if s.isNeeded() {
		return nil
	}
	control, err := acquire(ctx, s.path(controlLock), syscall.LOCK_EX)
	if err != nil {
		return err
	}
	defer control.release()
	// Whoever joins after this second look waits for the control lock and starts the server again.
	if s.isNeeded() {
		return nil
	}
	return s.end(ctx, s.program.stopSignal)
}

// end signals the server and waits until the last of its processes has gone.
func (s *Server) end(ctx context.Context, signal syscall.Signal) error {
	signalled := false
	err := poll(ctx, func() (bool, error) {
		if pid := s.PID(); pid > 0 && !signalled {
			signalled = true
			// A paused server acts on the signal only once it continues.
			for _, each := range []syscall.Signal{signal, syscall.SIGCONT} {
				if err := syscall.Kill(-pid, each); err != nil && !errors.Is(err, syscall.ESRCH) {
					return false, err
				}
			}
		}
		return !s.isAlive(), nil
	})
	if err != nil {
		return fmt.Errorf("stopping the private %s: %w", s.program.name, err)
	}
	return nil
}
