import { round } from '@acme/money';

export const price = round;
