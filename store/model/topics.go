package model

import "strconv"

// A topic tells live pages that something changed. It carries no data: pages read PostgreSQL again.
const (
	TopicInbox  = "inbox"
	TopicChain  = "chain" // a worker came or went, or an order stalled
	TopicAlerts = "alerts"
	// TopicEverything is for when a commit may have gone unannounced.
	TopicEverything = "*"
)

// OrderTopic is the topic of one order.
func OrderTopic(orderID int64) string { return "order:" + strconv.FormatInt(orderID, 10) }

// WarehouseTopic is published when any order of that warehouse moves.
func WarehouseTopic(warehouseID int64) string {
	return "warehouse:" + strconv.FormatInt(warehouseID, 10)
}

// SessionTopic is published when that session ends.
func SessionTopic(sessionID int64) string { return "session:" + strconv.FormatInt(sessionID, 10) }
