package private

import (
	"context"
	"errors"
	"os"
	"sync"
	"syscall"

	"surtido/internal/flow"
)

// lock is a held flock.
type lock struct {
	file *os.File
	once sync.Once
}

// acquire waits for a lock of the given kind, syscall.LOCK_SH or syscall.LOCK_EX.
func acquire(ctx context.Context, path string, kind int) (*lock, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = poll(ctx, func() (bool, error) {
		err := syscall.Flock(int(file.Fd()), kind|syscall.LOCK_NB)
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return false, nil
		}
		return true, err
	})
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &lock{file: file}, nil
}

// release unlocks before closing, because a child being forked holds a copy of every descriptor.
func (l *lock) release() {
	l.once.Do(func() {
		_ = syscall.Flock(int(l.file.Fd()), syscall.LOCK_UN)
		_ = l.file.Close()
	})
}

// isHeld says whether a lock of the given kind would have to wait. Asking with LOCK_SH
// finds an exclusive holder without being mistaken for one by others who ask.
func isHeld(path string, kind int) bool {
	file, err := os.Open(path)
	if err != nil {
		return !errors.Is(err, os.ErrNotExist)
	}
	defer (&lock{file: file}).release()
	return syscall.Flock(int(file.Fd()), kind|syscall.LOCK_NB) != nil
}

func poll(ctx context.Context, try func() (done bool, err error)) error {
	for {
		if done, err := try(); done || err != nil {
			return err
		}
		if err := flow.Sleep(ctx, pollInterval); err != nil {
			return err
		}
	}
}
