import { round } from '../../lib/money';

export const charge = round;
