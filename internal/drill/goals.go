package drill

import "time"

// The promises.
const (
	intruderLimit    = Millis(2 * time.Second)
	reversalLimit    = Millis(5 * time.Second)
	signalLimit      = Millis(30 * time.Second)
	destinationLimit = Millis(5 * time.Second)
)

const ms = time.Millisecond

// Each promise with the design's target and, where there is one, the figure that the reference prototype published.
var (
	alertGoal = Goal{
		Required:  intruderLimit,
		Target:    Figure{Median: Millis(5 * ms), Worst: Millis(50 * ms)},
		Reference: Figure{Median: Millis(13 * ms), Worst: Millis(140 * ms)},
	}
	consoleGoal  = Goal{Required: intruderLimit, Target: worst(50 * ms)}
	reversalGoal = Goal{Required: reversalLimit, Target: worst(100 * ms)}

	killGoal         = Goal{Required: signalLimit, Target: worst(300 * ms), Reference: worst(6300 * ms)}
	pauseGoal        = Goal{Required: signalLimit, Target: worst(3500 * ms)}
	frozenGoal       = Goal{Required: signalLimit, Reference: worst(7000 * ms)}
	pastDeadlineGoal = Goal{Target: worst(300 * ms), Reference: worst(2000 * ms)}

	resumeGoal      = Goal{Required: destinationLimit, Target: worst(15 * ms)}
	destinationGoal = Goal{Required: destinationLimit, Target: worst(3300 * ms)}
	wholeStallGoal  = Goal{Required: signalLimit + destinationLimit}
)
