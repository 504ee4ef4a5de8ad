#ifndef LANDINGPAD_LIFETIMES_H
#define LANDINGPAD_LIFETIMES_H

typedef void (*lp_destructor)(void *object);

/* Keeps the throw that is logged next until its exception is destroyed. Returns the destructor to throw it with. */
lp_destructor lp_pin_while_alive(void *object, lp_destructor destructor);

#endif
