package testenv_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"surtido/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestDatabasesAreSeparateAndDropped(t *testing.T) {
	t.Parallel()
	var urls []string
	t.Run("in use", func(t *testing.T) {
		urls = []string{testenv.Database(t), testenv.Database(t), testenv.EmptyDatabase(t)}
		for _, url := range urls {
			conn, err := pgx.Connect(t.Context(), url)
			if err != nil {
				t.Fatal(err)
			}
			defer conn.Close(t.Context())
			if _, err := conn.Exec(t.Context(), "CREATE TABLE only_here ()"); err != nil {
				t.Fatal(err)
			}
		}
	})
	for _, url := range urls {
		if conn, err := pgx.Connect(t.Context(), url); err == nil {
			_ = conn.Close(t.Context())
			t.Errorf("%s outlived its test", url)
		}
	}
}

func TestOwnRedisIsNotTheSharedOne(t *testing.T) {
	t.Parallel()
	for _, url := range []string{testenv.Redis(t), testenv.OwnRedis(t).RedisURL} {
		options, err := redis.ParseURL(url)
		if err != nil {
			t.Fatal(err)
		}
		client := redis.NewClient(options)
		defer client.Close()
		defer client.Del(t.Context(), t.Name())
		if first, err := client.SetNX(t.Context(), t.Name(), 1, 0).Result(); !first || err != nil {
			t.Fatalf("%s: first = %v, error = %v", url, first, err)
		}
	}
}
