package handlers_test

import (
	"testing"

	"surtido/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
