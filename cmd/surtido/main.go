// Command surtido takes a distributor's orders and sees each one through to logistics.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // Days are the warehouse's, also on a machine with no zone files.

	"github.com/alecthomas/kong"

	"surtido/internal/bus"
	"surtido/internal/drill"
	"surtido/store/imports"
)

type commandLine struct {
	Settings settings         `embed:""`
	Version  kong.VersionFlag `help:"Print the version and exit."`

	Demo    demoCommand    `cmd:"" help:"Serve a sample company with one-click sign-in, on loopback only."`
	Serve   serveCommand   `cmd:"" help:"Migrate, then run all roles or those named."`
	Migrate migrateCommand `cmd:"" help:"Bring the database up to date and exit."`
	User    userCommand    `cmd:"" help:"Manage users."`
	Token   tokenCommand   `cmd:"" help:"Manage API tokens."`
	Export  exportCommand  `cmd:"" help:"Write what import reads."`
	Import  importCommand  `cmd:"" help:"Import a file and wait for the result."`
	Verify  verifyCommand  `cmd:"" help:"Check every invariant of the stored data."`
	Rebuild rebuildCommand `cmd:"" help:"Rebuild the projections from history."`
	Backup  backupCommand  `cmd:"" help:"Save everything to a file, also while orders flow."`
	Restore restoreCommand `cmd:"" help:"Fill an empty database from a backup."`
	Drill   drillCommand   `cmd:"" help:"Measure the four promises, and staying up, on throwaway installations."`
}

// Exit codes.
const (
	exitFailed      = 1
	exitNothingDone = 2
)

// exitError gives an error an exit code other than exitFailed.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func main() {
	ctx, stop := untilStopped(withLocale(context.Background()))
	err := run(ctx, os.Args[1:])
	stop()
	if err == nil {
		return
	}
	fmt.Fprintln(os.Stderr, "surtido:", describe(ctx, err))
	if exit, ok := errors.AsType[exitError](err); ok {
		os.Exit(exit.code)
	}
	os.Exit(exitFailed)
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		args = []string{"--help"}
	}
	var line commandLine
	parser := kong.Must(&line,
		kong.Name("surtido"),
		kong.Description("Takes a distributor's orders and sees each one through to logistics."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Vars{
			"version": currentVersion(), "drills": strings.Join(drill.Names(), ", "),
			"roles": strings.Join(allRoles, ","), "kinds": strings.Join(imports.Kinds(), ","),
		},
	)
	command, err := parser.Parse(args)
	if err != nil {
		return exitError{fmt.Errorf("%w (see surtido --help)", err), exitNothingDone}
	}
	slog.SetDefault(line.Settings.logger())
	bus.QuietenClient()
	command.BindTo(ctx, (*context.Context)(nil))
	return command.Run(&line.Settings)
}

// untilStopped turns every ordinary way of ending a program into an orderly stop, because
// dying on the spot would leave the private servers running.
func untilStopped(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Ignore(syscall.SIGPIPE)
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return signal.NotifyContext(ctx, signals...)
}
