// Package flow holds the few patterns of waiting and signalling that every layer needs.
package flow

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"
)

// Sleep waits, unless the context ends first.
func Sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(duration):
		return nil
	}
}

// Signal sends without waiting, and reports whether it could.
func Signal(signals chan<- struct{}) bool {
	select {
	case signals <- struct{}{}:
		return true
	default:
		return false
	}
}

// Recovering makes a panic the error of this work, not the end of the process.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
