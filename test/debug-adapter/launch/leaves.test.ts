import { describeLeaves } from './leave-behaviours';

describeLeaves(['g++', '-g']);
