#ifndef LANDINGPAD_OUTPUT_H
#define LANDINGPAD_OUTPUT_H

void lp_watch_output(void);

#endif
