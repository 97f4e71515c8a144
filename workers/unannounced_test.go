package workers_test

import (
	"slices"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
)

func TestLivePagesAreToldToLookWhenAProcessDiesOrLosesItsDatabase(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	victim := s.serve(nil, "stock")
	s.start(only("monitor"))
	told, subscribed := make(chan struct{}, 100), make(chan struct{}, 1)
	var last []string
	s.connect(s.Store).Subscribe(func(topics []string) {
		if topics == nil && slices.Contains(last, model.TopicEverything) {
			told <- struct{}{}
		} else if topics == nil && len(subscribed) == 0 {
			subscribed <- struct{}{}
		}
		last = topics
	})
	testenv.Eventually(t, "it has subscribed", func() bool { return len(subscribed) > 0 })

	victim.Kill()
	testenv.Eventually(t, "the monitor tells of the death", func() bool { return len(told) > 0 })
	before := len(told)
	s.Exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = (SELECT name FROM processes WHERE 'sweep' = ANY (works))`)
	testenv.Eventually(t, "it tells of its own return", func() bool { return len(told) > before })
}
