/* Gives the runs a view of the files in which everything is read-only, but for overlays that can be thrown away. */
#ifndef LANDINGPAD_ISOLATION_H
#define LANDINGPAD_ISOLATION_H

enum isolation { NOT_ISOLATED, IN_USER_NAMESPACE, PRIVILEGED };

/*
 * `log_folder` stays writable. `layers` ends with NULL, and has outer paths first. Each is "+" and a folder to
 * overlay, or "=" and a path under an overlay that is to show the original. Call it while there is one thread.
 */
enum isolation isolate(const char *log_folder, char **layers);

/* Gives the next run fresh overlays, if the last one wrote to any. Prints "unmounted PATH" for a layer that fails. */
void renew_overlays(void);

#endif
