#ifndef LANDINGPAD_MESSAGES_H
#define LANDINGPAD_MESSAGES_H

/* For std::terminate, after which the calling thread's latest exception is never destroyed. */
void lp_log_fatal_message(void);

#endif
