/**
 * The drawings on the cards. They are code and not an image file, so that drawing a card never needs the network.
 *
 * @import {Attributes} from '../lib/dom.js'
 */
import { svg } from '../lib/dom.js';

/** @type {Record<string, string>} Each is a path 20 high, centred on the origin. */
export const SUITS = {
  S: 'M0-10C3-5.5 8.8-2.5 8.8 2.3 8.8 6.8 3.3 8 .9 4.4 1.1 7 1.9 8.7 3.4 10H-3.4C-1.9 8.7-1.1 7-.9 4.4-3.3 8-8.8 6.8-8.8 2.3-8.8-2.5-3-5.5 0-10z',
  H: 'M0 9.8C-3 4.8-9.3 1-9.3-4.3-9.3-10.3-1.8-11.3 0-5.3 1.8-11.3 9.3-10.3 9.3-4.3 9.3 1 3 4.8 0 9.8z',
  D: 'M0-10.5Q3.3-4.8 8 0 3.3 4.8 0 10.5-3.3 4.8-8 0-3.3-4.8 0-10.5z',
  C: 'M-2.3-1.7A4.5 4.5 0 1 1 2.3-1.7 4.5 4.5 0 1 1 .9 3.4Q1 8 3.4 10H-3.4Q-1 8-.9 3.4A4.5 4.5 0 1 1-2.3-1.7z',
};

/** @type {Record<string, string>} Each is a path of 12 by 18, so that no card depends on a font. */
export const RANKS = {
  7: 'M1 1h10Q5.5 8.5 5 17',
  8: 'M6 8.4a4.2 3.7 0 1 1 .01 0 5 4.3 0 1 1-.02 0',
  9: 'M11 6A5 5 0 1 0 1 6a5 5 0 1 0 10 0v4q0 7-5.5 7Q3 17 2 15.5',
  T: 'M-2 2.5L0 1v16M5 5a3.8 4 0 0 1 7.6 0v8A3.8 4 0 0 1 5 13z',
  J: 'M5.5 1h6M9 1v11.5Q9 17 5 17t-4-4',
  Q: 'M1 6a5 5 0 0 1 10 0v6a5 5 0 0 1-10 0zm5.5 7l5.5 5.5',
  K: 'M1.5 1v16M11 1L1.5 11.5M5.5 7.5l6 9.5',
  A: 'M.5 17L6 1l5.5 16M2.5 12h7',
};

// The rest is positioned on a card of 100 by 140. A shape without a fill takes the suit's colour.

/** @type {(d: string, fill?: string, attributes?: Attributes) => SVGElement} */
const path = (d, fill, attributes) => svg('path', { d, fill, ...attributes });

/** @type {(...shapes: SVGElement[]) => SVGElement} */
const outlined = (...shapes) => svg('g', { class: 'outlined' }, shapes);

export const wreath = () =>
  svg(
    'g',
    { fill: 'none', stroke: '#c9a045' },
    svg('circle', { cx: '50', cy: '70', r: '28', 'stroke-width': '.8' }),
    svg('circle', {
      cx: '50',
      cy: '70',
      r: '31',
      'stroke-width': '1.6',
      'stroke-linecap': 'round',
      'stroke-dasharray': '0 4.058',
    }),
  );

export const frame = () =>
  svg('rect', { x: '24', y: '14', width: '52', height: '112', rx: '3', fill: '#f8edd2', stroke: '#c9a045' });

const face = () =>
  svg(
    'g',
    { 'stroke-linecap': 'round' },
    path('M47 44h8v8l-4 3-4-3z', '#fbdcbc'),
    path('M43 31h16v8c0 5-4 9-8 9s-8-4-8-9z', '#fbdcbc'),
    path('M45.3 35.3q2-1.3 3.8 0m3.8 0q1.8-1.3 3.8 0M51 37l-1 4h1.6', 'none'),
    path('M47.4 37.3h.1m7 0h.1', 'none', { 'stroke-width': '1.6' }),
    path('M49.2 43.8q1.8 1 3.6 0', 'none', { stroke: '#b3262e', 'stroke-width': '1.1' }),
  );

const robe = () =>
  outlined(
    path('M26 70v-7q1-10 17-13h16q14 3 15 13v7'),
    path('M42 51h18l-3 19H44z', '#2f6690'),
    path('M38.5 51.2L43 50l3 20h-4.5zm25 0L59 50l-4.5 20H59z', '#e7b84e'),
    path('M34 57l2.5 12M67 57l-2.5 12', 'none', {
      stroke: '#f8edd2',
      'stroke-width': '1.7',
      'stroke-linecap': 'round',
      'stroke-dasharray': '0 3.6',
    }),
    path('M50.5 61l2.2 3.2-2.2 3.2-2.2-3.2z', '#e7b84e', { stroke: 'none' }),
  );

/** @type {Record<string, () => SVGElement>} The upper half of each court figure. */
export const COURTS = {
  K: () =>
    outlined(
      robe(),
      path('M42 30c-3 6-1 10-4 14 0 4 5 5 7 3h12c2 2 7 1 7-3-3-4-1-8-4-14z', '#ece7de'),
      path('M37 52l7-4h14l7 4q-14 13-28 0z', '#fff'),
      face(),
      path('M43 39q1 4 4 4 2-2 4-1 2-1 4 1 3 0 4-4c1 8-3 13-8 17-5-4-9-9-8-17z', '#ece7de'),
      path('M47 44.5q4 1.5 4-1.5 0 3 4 1.5M49 48l.5 3M53 48l-.5 3', 'none'),
      path('M42 32l-2.5-13 6 6L51 16.5 56.5 25l6-6L60 32z', '#e7b84e'),
      path('M41.5 29h19l-.5 3H42z'),
      path('M68.3 54V24l1.9-5 1.9 5v30z', '#dfe6ec'),
      path('M65 53.5h10v2.5h-3.5v7H69v-7h-4z', '#e7b84e'),
      svg('circle', { fill: '#fbdcbc', cx: '70', cy: '60.5', r: '2.7' }),
    ),
  Q: () =>
    outlined(
      robe(),
      path('M43 28c-6 6-2 14-7 22 1 5 7 6 10 2h10c3 4 9 3 10-2-5-8-1-16-7-22z', '#8a4a26'),
      path('M43 51l4-2h8l4 2q-8 13-16 0z', '#fbdcbc'),
      face(),
      path('M42.5 37q-1-9 8.5-9t8.5 9Q54 35 51 31q-3 4-8.5 6z', '#8a4a26'),
      path('M45.5 51q5.5 7 11 0', 'none', {
        stroke: '#fff',
        'stroke-width': '1.7',
        'stroke-linecap': 'round',
        'stroke-dasharray': '0 2.1',
      }),
      path('M43 30l-2-7.5 4.5 2.5 1.5-5 2 3 2-5 2 5 2-3 1.5 5 4.5-2.5-2 7.5q-8-3.5-16 0z', '#e7b84e'),
      svg('circle', { cx: '51', cy: '25.5', r: '1.4' }),
      path('M69.5 60V42h.8v9q1-4 4.2-4.5-.5 4.5-4.2 6.5v7z', '#3c8558'),
      path('M66 35l2.3 2 1.7-3.5 1.7 3.5 2.3-2c1 10-9 10-8 0z', '#c8323a'),
      svg('circle', { fill: '#fbdcbc', cx: '70', cy: '60.5', r: '2.5' }),
    ),
  J: () =>
    outlined(
      robe(),
      path('M42 30c-2 5-1 9-3 13 1 4 5 4 7 2h10c2 2 6 2 7-2-2-4-1-8-3-13z', '#dba23c'),
      face(),
      path('M46 48l5 4 5-4 5 3-5 6-5-4-5 4-5-6z', '#fff'),
      path('M54 27q0-10 12-10.5Q65 25 54 27z', '#fff'),
      path('M42 31c-7-6 4-10 11-9s13 5 7 9z'),
      path('M42 29.5q9-2.5 18 0v3q-9-2.5-18 0z', '#e7b84e'),
      path('M69.3 33h1.5v33h-1.5z', '#8a4a26'),
      path('M70 21q5.5 8 0 14-5.5-6 0-14z', '#dfe6ec'),
      svg('circle', { fill: '#fbdcbc', cx: '70', cy: '60.5', r: '2.7' }),
    ),
};
