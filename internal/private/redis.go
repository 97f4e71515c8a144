package private

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/url"
	"path/filepath"
	"syscall"
)

const redisSocket = "redis.sock"

func redisServer() program {
	return program{
		name:   "redis",
		launch: launchRedis,
		url: func(folder string) string {
			return (&url.URL{Scheme: "unix", Path: filepath.Join(folder, redisSocket)}).String()
		},
		ping:       pingRedis,
		stopSignal: syscall.SIGTERM,
	}
}

// launchRedis saves nothing to disk: whatever Redis carries is sent again from PostgreSQL.
func launchRedis(ctx context.Context, folder string) (*process, error) {
	binary, err := FindRedis()
	if err != nil {
		return nil, err
	}
	return command{folder: folder, home: folder, args: []string{
		binary, "--port", "0", "--unixsocket", redisSocket, "--unixsocketperm", "700",
		"--maxmemory-policy", "noeviction", "--save", "", "--appendonly", "no",
	}}.start(ctx)
}

// pingRedis dials by itself, because the client library retries and logs each refusal.
func pingRedis(ctx context.Context, address string) error {
	parsed, err := url.Parse(address)
	if err != nil {
		return err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", parsed.Path)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := conn.Write([]byte("PING\r\n")); err != nil {
		return err
	}
	answer, err := bufio.NewReader(conn).ReadString('\n')
	if err == nil && answer != "+PONG\r\n" {
		return fmt.Errorf("redis answered %q", answer)
	}
	return err
}
