package model

// AlertKind says what security is told of. Its webhook's type is "security." and the kind.
type AlertKind string

// The kinds of alert.
const (
	AlertUnknownDevice AlertKind = "unknown_device" // a vendor signed in from a device that isn't theirs
	AlertStolenCookie  AlertKind = "stolen_cookie"  // a session failed to prove the key that opened it
	AlertNewDevice     AlertKind = "new_device"     // a shopkeeper signed in from a further device
	AlertImproperWrite AlertKind = "improper_write"
)

// AlertKinds lists them.
var AlertKinds = []AlertKind{AlertImproperWrite, AlertUnknownDevice, AlertStolenCookie, AlertNewDevice}

// Severity says how soon an alert needs a person.
type Severity string

// The severities.
const (
	SeverityLow      Severity = "low"
	SeverityHigh     Severity = "high"
	SeverityCritical Severity = "critical"
)

// Severity follows from the kind.
func (k AlertKind) Severity() Severity {
	switch k {
	case AlertImproperWrite:
		return SeverityCritical
	case AlertNewDevice:
		return SeverityLow
	default:
		return SeverityHigh
	}
}

// Verdict is security's word on an alert.
type Verdict string

// The verdicts.
const (
	VerdictLegitimate Verdict = "legitimate"
	VerdictIntruder   Verdict = "intruder"
)

// Security's work, each with its subject.
const (
	WorkReact     Work = "react"      // a journal entry that must be undone
	WorkAlertMail Work = "alert.mail" // an alert
)

// Topics of the security console, besides TopicAlerts.
const (
	TopicJournal = "journal"  // a write was judged
	TopicSignIns = "sign-ins" // someone signed in or out, or failed to
)
