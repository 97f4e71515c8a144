package private

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

// oldestPostgres is the oldest major version that the schema is written for.
const oldestPostgres = 15

const installHint = "install it with `apt-get install postgresql redis-server`, `brew install postgresql@17 redis` " +
	"or `conda install -c conda-forge postgresql redis-server`"

// binaryFolders lists PATH and the places where packages put servers without adding them to it.
func binaryFolders() []string {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/usr/pgsql-*/bin", "/usr/sbin",
		"/opt/homebrew/opt/postgresql*/bin", "/opt/homebrew/bin",
		"/usr/local/opt/postgresql*/bin", "/usr/local/bin",
		"/home/linuxbrew/.linuxbrew/opt/postgresql*/bin", "/home/linuxbrew/.linuxbrew/bin",
		// Where scripts/install.sh puts them, for root and for others.
		"/opt/surtido/conda/bin",
		filepath.Join(os.Getenv("HOME"), ".local/share/surtido/conda/bin"),
		filepath.Join(os.Getenv("HOME"), ".local/share/surtido/debian/programs"),
	} {
		matches, _ := filepath.Glob(pattern)
		folders = append(folders, matches...)
	}
	return folders
}

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findPostgres returns the folder with the server of the given major version. For a new
// cluster, which has no version yet, that is the first one recent enough.
func findPostgres(ctx context.Context, version string) (string, error) {
	for _, folder := range binaryFolders() {
		binary, err := exec.LookPath(filepath.Join(folder, "postgres"))
		if err != nil {
			continue
		}
		// initdb and the other programs are beside the real file, not always beside a link to it.
		if binary, err = filepath.EvalSymlinks(binary); err != nil {
			continue
		}
		output, _ := exec.CommandContext(ctx, binary, "--version").Output()
		match := majorVersion.FindSubmatch(output)
		if match == nil {
			continue
		}
		major, _ := strconv.Atoi(string(match[1]))
		if string(match[1]) == version || version == "" && major >= oldestPostgres {
			return filepath.Dir(binary), nil
		}
	}
	if version != "" {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("this data was written by PostgreSQL %s, which is not installed: install that version", version))
	}
	return "", cmp.Or(ctx.Err(), fmt.Errorf("PostgreSQL %d or later was not found: set SURTIDO_DATABASE_URL, or %s", oldestPostgres, installHint))
}

// FindRedis returns the path of the server, which is also the Sentinel.
func FindRedis() (string, error) {
	if binary := cmp.Or(Find("redis-server"), Find("valkey-server")); binary != "" {
		return binary, nil
	}
	return "", errors.New("redis-server was not found: set SURTIDO_REDIS_URL, or " + installHint)
}

// Find returns the path of a server's program, or nothing if it isn't installed.
func Find(name string) string {
	for _, folder := range binaryFolders() {
		if binary, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			return binary
		}
	}
	return ""
}
