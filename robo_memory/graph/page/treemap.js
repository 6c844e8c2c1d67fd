// Divides a box in proportion to weights, into boxes that are as nearly square as may be.

/** The weights come largest first. */
function divide({ x, y, width, height }, weights) {
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const scale = (width * height) / sum(weights);
  const areas = weights.map((weight) => weight * scale);
  const boxes = [];
  while (boxes.length < areas.length) {
    const isWide = width >= height;
    const side = isWide ? height : width;
    const strip = nextStrip(areas, boxes.length, side);
    const depth = sum(strip) / side;
    let along = 0;
    for (const area of strip) {
      const length = area / depth;
      boxes.push(
        isWide
          ? { x, y: y + along, width: depth, height: length }
          : { x: x + along, y, width: length, height: depth },
      );
      along += length;
    }
    if (isWide) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return boxes;
}

/** A strip along `side` takes areas for as long as that makes its worst box squarer. */
function nextStrip(areas, start, side) {
  let [end, total, best] = [start, 0, Infinity];
  for (; end < areas.length; end++) {
    total += areas[end];
    const square = (total / side) ** 2;
    const worst = Math.max(areas[start] / square, square / areas[end]);
    if (worst > best) break;
    best = worst;
  }
  return areas.slice(start, end);
}
